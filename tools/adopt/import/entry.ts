import { messageOf } from '../../base/errors.js'
import type { Definition } from '../../catalog/action.js'
import { Failure } from '../../define/failure.js'

export type Fields = Record<string, unknown>

/** A file to import, parsed. */
export interface Source<Document = unknown> {
  /** From the root. Of a file outside the repository, only its name. */
  path: string
  /** The folder of the file, from the root. The root itself for a file outside. */
  folder: string
  isOutside: boolean
  document: Document
}

/** What an entry becomes, before it has an id. */
export interface Draft {
  /** Without a `command` or `steps`, it only runs what it depends on. */
  definition: Definition
  /** Makes it a workflow with these steps, written as they are. A function is given as `Code`. */
  steps?: Record<string, Fields>
  /** The parameters of a task that the script calls. A later import reports a change of them. */
  signature?: string
  /** The same for a hook's jobs, which the script has copied. */
  jobs?: Jobs
  /** Its id, if another script has the usual one. */
  otherId?: string
  /** For a script of a workspace's member: that member's folder. */
  member?: string
  /** The `name` of other entries of the file. */
  dependsOn?: string[]
  /** `needs` is ops's own: in sequence, and with no inputs passed on. */
  order?: 'parallel' | 'sequence' | 'needs'
  /** What is different from the source. */
  notes: string[]
}

/** A checksum of each job, by its name, and one of the whole, which also covers their order. */
export interface Jobs {
  each: [name: string, checksum: string][]
  all: string
}

export interface Part {
  name: string
  skipped?: string
}

/** One script, task or action of a source. */
export type Entry = {
  /** As the source calls it. */
  name: string
  /** What its id is made from, if not the name. */
  idFrom?: string
  /** The file does not list it, but another entry depends on it. */
  implied?: boolean
  /** The report lists these in its place: the jobs of a hook, which share one script. */
  parts?: Part[]
} & ({ draft: Draft } | { skipped: string })

/** Why one entry cannot be imported. The others go on. */
export class Skip extends Error {}

/** Stops the whole import. `problem` follows the file's path in a sentence. */
export function unreadable(path: string, problem: string): Failure {
  return new Failure('INVALID_INPUT', `${path} ${problem} Nothing was imported.`)
}

export function entryOf(name: string, convert: () => Draft, idFrom?: string): Entry {
  try {
    return { name, idFrom, draft: convert() }
  } catch (error) {
    if (!(error instanceof Skip)) throw error
    return { name, idFrom, skipped: messageOf(error) }
  }
}

/** The value, if it is text with more than spaces in it. */
export function textOf(value: unknown): string | undefined {
  return typeof value === 'string' && value.trim() !== '' ? value : undefined
}

/** JSON lets people write 8080 or true where text is meant. */
export function scalarText(value: unknown, field: string): string {
  if (typeof value === 'number' || typeof value === 'boolean') return String(value)
  if (typeof value !== 'string') throw new Skip(`Its "${field}" is not text. Correct that.`)
  if (value.includes('\0')) {
    throw new Skip(`Its "${field}" holds a NUL, which no command can. Remove it.`)
  }
  return value
}

/** Those of the fields that are filled in. */
export function pick(fields: Fields, names: string[]): Fields {
  return Object.fromEntries(
    names.flatMap((name) => ((fields[name] ?? '') === '' ? [] : [[name, fields[name]]])),
  )
}

/** For an entry that has no description of its own. */
export function describeCommand(command: string): string {
  const characters = [...command.trim().replace(/\s+/g, ' ')]
  return `Run: ${characters.slice(0, 160).join('')}${characters.length > 160 ? '...' : ''}`
}
