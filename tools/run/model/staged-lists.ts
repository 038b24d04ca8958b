// A commit may hold any number of files, so a list of staged paths is not bounded as other inputs are.
import { isRecord } from '../../base/json.js'
import type { InputValues } from '../../define/inputs.js'

const MOST_RECORDED = 1000

/** The paths that a `staged` step was given. What the step starts inherits them. */
export type StagedPaths = ReadonlySet<string>

export function stagedPathsOf(lists: Record<string, string[]>): StagedPaths {
  return new Set(Object.values(lists).flat().map(withoutDot))
}

/** The names of the inputs that are lists of staged paths, also if a script has filtered them. */
export function stagedListsIn(inputs: unknown, staged: StagedPaths | undefined): string[] {
  if (!staged || !isRecord(inputs)) return []
  const isStaged = (item: unknown): boolean =>
    typeof item === 'string' && staged.has(withoutDot(item))
  return Object.entries(inputs)
    .filter(([, value]) => Array.isArray(value) && value.length > 0 && value.every(isStaged))
    .map(([name]) => name)
}

/** The inputs for the audit log, where a long staged list ends in a count of the rest. */
export function inputsToRecord(inputs: InputValues, staged: StagedPaths | undefined): InputValues {
  const recorded = { ...inputs }
  for (const name of stagedListsIn(inputs, staged)) {
    const paths = inputs[name] as string[]
    const more = paths.length - MOST_RECORDED
    if (more > 0) recorded[name] = [...paths.slice(0, MOST_RECORDED), `(and ${more} more)`]
  }
  return recorded
}

function withoutDot(path: string): string {
  return path.replace(/^\.\//, '')
}
