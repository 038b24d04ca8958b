import { isRecord } from '../base/json.js'
import type { InputValues } from '../define/inputs.js'
import { idFromTyped } from './names.js'

/** Stands for a function, which stays in the script and runs only in a worker. */
export const COMPUTED = 'computed'

/** One step of a workflow, as plain data. */
export interface Step {
  uses: string
  needs: readonly string[]
  with?: InputValues | typeof COMPUTED
  if?: boolean | typeof COMPUTED
  always?: boolean
  continueOnError?: boolean
  confirm?: boolean | string
  /** From an input to its globs. */
  staged?: Record<string, string | readonly string[]>
  fix?: boolean
}

export type Steps = Record<string, Step>

/** From a step that has passed the schema. */
export function toStep({ uses, needs = [], ...written }: Step): Step {
  const orComputed = <Value>(value: Value): Value | typeof COMPUTED =>
    isRecord(value) && '$unlike' in value ? COMPUTED : value
  return {
    uses: idFromTyped(uses),
    needs,
    with: orComputed(written.with),
    if: orComputed(written.if),
    always: written.always || undefined,
    continueOnError: written.continueOnError || undefined,
    confirm: written.confirm || undefined,
    staged: written.staged,
    fix: written.fix || undefined,
  }
}

/** The steps that a step waits for, however indirectly. With a cycle, itself too. */
export function ancestorsOf(steps: Steps, name: string): Set<string> {
  const ancestors = new Set(steps[name]?.needs)
  for (const each of ancestors) for (const need of steps[each]?.needs ?? []) ancestors.add(need)
  return ancestors
}

/** Each step after those that it needs, and otherwise as written. */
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
