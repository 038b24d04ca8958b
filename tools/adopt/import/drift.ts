// Where an imported script no longer fits the file that it came from.
import { join } from 'node:path'
import { statOf } from '../../base/files.js'
import type { Draft, Entry, Jobs, Part } from './entry.js'
import type { Ids, Imported } from './ids.js'
import type { SourceEntries } from './read-source.js'

export interface Drift {
  source: string
  name: string
  id: string
  problem: string
  fix: string
}

/** A script that copied a command, or a hook's jobs, still works once its source is gone. */
function callsItsSource({ source, signature, isWorkflow }: Imported): boolean {
  return signature !== undefined || (!isWorkflow && /(^|\/)package\.json$/.test(source))
}

/** The files whose changes matter to a script. */
export function followedSources(root: string, ids: Ids): string[] {
  const followed = ids.imported.filter(
    (each) => callsItsSource(each) || (each.jobs && statOf(join(root, each.source))),
  )
  return [...new Set(followed.map(({ source }) => source))]
}

/** Those that are gone, as files that have no entries. */
export function missingSources(root: string, ids: Ids): SourceEntries[] {
  return followedSources(root, ids)
    .filter((path) => !statOf(join(root, path)))
    .map((path) => ({ path, entries: [] }))
}

export function findDrift(ids: Ids, { path, entries }: SourceEntries): Drift[] {
  const byName = new Map(entries.map((entry) => [entry.name, entry]))
  return ids.imported
    .filter(({ source }) => source === path)
    .flatMap((imported): Drift | [] => {
      const { source, name, id, file, isShared } = imported
      const entry = byName.get(name)
      const again = `Delete ${file} and import again`
      if (!entry) {
        const fix = isShared
          ? `${again}.`
          : `Delete ${file}, or its first line if it no longer needs that.`
        return callsItsSource(imported) ? { source, name, id, problem: 'is gone', fix } : []
      }
      const problem = 'draft' in entry && changeOf(imported, entry.draft)
      const fix = `${again}, or update it and ${imported.jobs ? 'delete ' : ''}its second line.`
      return problem ? { source, name, id, problem, fix } : []
    })
}

function changeOf({ signature, jobs }: Imported, now: Draft): string | undefined {
  if (jobs && now.jobs && jobs.all !== now.jobs.all) {
    return `has changed: ${changedJobs(jobs, now.jobs).join(', ') || 'its order differs'}`
  }
  if (signature === undefined || (now.signature ?? signature) === signature) return undefined
  return `has changed its parameters from ${signature || 'none'} to ${now.signature || 'none'}`
}

function changedJobs(before: Jobs, now: Jobs): string[] {
  const names = new Set([...before.each, ...now.each].map(([name]) => name))
  return [...names].flatMap((name) => {
    const [was, is] = [checksumsOf(before, name), checksumsOf(now, name)]
    return was === is ? [] : `"${name}" ${!was ? 'is new' : is ? 'differs' : 'is gone'}`
  })
}

/** Several jobs may have one name. */
function checksumsOf({ each }: Jobs, wanted: string): string {
  return each.flatMap(([name, checksum]) => (name === wanted ? checksum : [])).join()
}

/** What the report lists for an entry. A job that was added after the import is in no script. */
export function partsOf(ids: Ids, source: string, entry: Entry): Part[] {
  if (!entry.parts) return [{ name: entry.name }]
  const earlier = ids.imported.find((each) => each.source === source && each.name === entry.name)
  return entry.parts.map((part) => {
    if (part.skipped || !earlier?.jobs || checksumsOf(earlier.jobs, part.name)) return part
    return { ...part, skipped: `${earlier.file} lacks it. Delete that, and import again.` }
  })
}
