import type { Json } from '../base/json.js'
import type { InputValues } from '../define/inputs.js'
import type { StepDefinition } from '../define/workflow.js'

/** Stands for a function, which stays in the script and runs only in a worker. */
export const COMPUTED = 'computed'

/** One step of a workflow, as plain data. */
export interface Step extends Omit<
  StepDefinition,
  'with' | 'if' | 'staged' | 'run' | 'matrix' | 'confirm'
> {
  /** For a step with `command` or `run`: `<workflow>.<step>`, which no script has. */
  uses: string
  run?: typeof COMPUTED
  matrix?: Record<string, Json[]> | typeof COMPUTED
  needs: readonly string[]
  with?: InputValues | typeof COMPUTED
  if?: boolean | typeof COMPUTED
  /** `COMPUTED` for a function. */
  confirm?: boolean | string
  /** From an input to its globs. */
  staged?: Record<string, string | readonly string[]>
}

export type Steps = Record<string, Step>

/** The steps that a step waits for, however indirectly. A step in a cycle is among its own. */
export function ancestorsOf(steps: Steps, name: string): Set<string> {
  const ancestors = new Set(steps[name]?.needs)
  for (const each of ancestors) for (const need of steps[each]?.needs ?? []) ancestors.add(need)
  return ancestors
}

/** Sorts the steps so that each follows those that it needs. Otherwise they stay as written. */
export function inRunOrder(steps: Steps): [string, Step][] {
  const ordered = new Map<string, Step>()
  const visit = (name: string): void => {
    const step = steps[name]
    if (!step || ordered.has(name)) return
    step.needs.forEach(visit)
    ordered.set(name, step)
  }
  Object.keys(steps).forEach(visit)
  return [...ordered]
}

export function hasStagedStep({ steps = {} }: { steps?: Steps }): boolean {
  return Object.values(steps).some(({ staged, fix }) => staged ?? fix)
}
