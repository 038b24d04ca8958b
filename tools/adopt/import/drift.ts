// Where an imported script no longer fits the file that it came from.
import { join } from 'node:path'
import { statOf } from '../../base/files.js'
import type { Ids, Imported } from './ids.js'
import type { SourceEntries } from './read-source.js'

export interface Drift {
  source: string
  name: string
  id: string
  problem: string
  fix: string
}

/** A script that copied a command, or a hook's workflow, still works once its source is gone. */
function callsItsSource({ source, signature, isWorkflow }: Imported): boolean {
  return !isWorkflow && (signature !== undefined || /(^|\/)package\.json$/.test(source))
}

/** The files whose changes matter to a script. */
export function followedSources(ids: Ids): string[] {
  const followed = ids.imported.filter(
    (each) => callsItsSource(each) || each.signature !== undefined,
  )
  return [...new Set(followed.map(({ source }) => source))]
}

/** Those that are gone, as files that have no entries. */
export function missingSources(root: string, ids: Ids): SourceEntries[] {
  return followedSources(ids)
    .filter((path) => !statOf(join(root, path)))
    .map((path) => ({ path, entries: [] }))
}

export function findDrift(ids: Ids, { path, entries }: SourceEntries): Drift[] {
  const byName = new Map(entries.map((entry) => [entry.name, entry]))
  return ids.imported
    .filter(({ source }) => source === path)
    .flatMap((imported): Drift | [] => {
      const { source, name, id, file, signature, isShared } = imported
      const entry = byName.get(name)
      const again = `Delete ${file} and import again`
      if (!entry) {
        const fix = isShared
          ? `${again}.`
          : `Delete ${file}, or its first line if it no longer needs that.`
        return callsItsSource(imported) ? { source, name, id, problem: 'is gone', fix } : []
      }
      const now = 'draft' in entry ? entry.draft.signature : undefined
      if (now === undefined || signature === undefined || now === signature) return []
      const problem = `has changed its parameters from ${signature || 'none'} to ${now || 'none'}`
      return { source, name, id, problem, fix: `${again}, or update it and its second line.` }
    })
}
