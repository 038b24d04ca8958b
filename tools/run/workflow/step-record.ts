// Which steps of a workflow have succeeded, so that a resume or a retry need not repeat them.
import { isDeepStrictEqual } from 'node:util'
import { hashOf } from '../../base/hash.js'
import type { Combination } from '../../catalog/matrix.js'
import { staysUp } from '../../catalog/stays-up.js'
import { ancestorsOf, COMPUTED, inRunOrder, type Step, type Steps } from '../../catalog/step.js'
import { Journal, type FinishedStep } from '../../state/journal.js'
import type { Scope } from '../scope/scope.js'
import type { StepEnd } from './step-end.js'

/** A step is known by its name. These stand for the runs of its matrix, whatever their order. */
export function combinationKeys(name: string, combinations: Combination[]): string[] {
  const seen = new Map<string, number>()
  return combinations.map((combination) => {
    const hash = hashOf(JSON.stringify(combination)).slice(0, 16)
    seen.set(hash, (seen.get(hash) ?? 0) + 1)
    return `${name} ${hash} ${seen.get(hash)}`
  })
}

export class StepRecord {
  /** With their true data, which only another attempt in this process may have. */
  readonly finished = new Map<string, FinishedStep>()
  private readonly journal: Journal
  /** The steps whose data a function that is still to run could read. */
  private readonly toBeRead = new Set<string>()

  constructor(
    private readonly scope: Scope,
    private readonly steps: Steps,
  ) {
    const { call, run } = scope
    this.journal = new Journal(call.root, run.identity.runId, run.action.id, run.inputs)
    // Last first, since a step that runs again may need the true data of those before it.
    for (const [name, step] of run.keptSteps ? inRunOrder(steps).reverse() : []) {
      if (this.kept(name) || !Object.values(step).includes(COMPUTED)) continue
      for (const ancestor of ancestorsOf(steps, name)) this.toBeRead.add(ancestor)
    }
  }

  /** How it ended in an earlier run or attempt, unless it must run again. */
  kept(name: string, key = name): StepEnd | undefined {
    const earlier = this.earlier(name, key)
    return earlier && { status: 'succeeded', data: earlier.data, note: 'kept from the earlier run' }
  }

  note(name: string, key: string, { status, data }: StepEnd): void {
    if (status !== 'succeeded') return
    const { uses, matrix } = this.steps[name]!
    const earlier = this.earlier(name, key)
    // The data of a whole matrix holds that of its kept runs, which may have been masked.
    const holdsMasks = matrix && key === name && this.hasMaskedRun(name)
    const finished = earlier ?? { step: key, uses, data, masked: Boolean(holdsMasks) }
    this.finished.set(key, finished)
    const shown = this.scope.shared.secrets.redactor.json(data)
    const masked = finished.masked || (shown !== data && !isDeepStrictEqual(shown, data))
    this.journal.add({ ...finished, data: shown, masked })
  }

  noteSuccess(): void {
    this.journal.add({ succeeded: true })
  }

  private earlier(name: string, key: string): FinishedStep | undefined {
    const step = this.steps[name]!
    const earlier = this.scope.run.keptSteps?.get(key)
    if (earlier?.uses !== step.uses || this.alwaysRunsAgain(step)) return undefined
    return earlier.masked && this.toBeRead.has(name) ? undefined : earlier
  }

  /** Staged steps are among them: the index may have changed, and earlier fixes were undone. */
  private alwaysRunsAgain({ always, staged, fix, uses }: Step): boolean {
    return Boolean(always ?? staged ?? fix) || staysUp(this.scope.call.graph, uses)
  }

  private hasMaskedRun(name: string): boolean {
    return [...this.finished].some(([key, { masked }]) => masked && key.startsWith(`${name} `))
  }
}
