import { setMaxListeners } from 'node:events'
import type { Json } from '../../base/json.js'
import { staysUp } from '../../catalog/stays-up.js'
import { ancestorsOf, inRunOrder, type Step, type Steps } from '../../catalog/step.js'
import { CANCELLED } from '../../define/failure.js'
import { LIMITS } from '../../define/limits.js'
import type { ResultError } from '../../define/result.js'
import type { StepResult } from '../../define/workflow.js'
import { expectProcesses } from '../../process/pipes/named.js'
import { readOutcome } from '../body/read-outcome.js'
import type { Outcome } from '../model/outcome.js'
import { timedOut } from '../model/outcome.js'
import { withRun, type Scope } from '../scope/scope.js'
import { StepSlots } from '../scope/step-slots.js'
import { runStep } from './run-step.js'
import {
  endOfThrow,
  isRefusal,
  joinErrors,
  skipped,
  STEP_CANCELLED,
  type StepEnd,
} from './step-end.js'
import { StepRecord } from './step-record.js'

/** Starts each step as soon as those that it needs have ended. */
export async function runWorkflow(scope: Scope, steps: Steps): Promise<Outcome> {
  const { call, shared, run, output } = scope
  const { action } = run
  const stop = new AbortController()
  setMaxListeners(0, stop.signal)
  const cancel = (): void => stop.abort(run.signal?.reason)
  run.signal?.addEventListener('abort', cancel)
  if (run.signal?.aborted) cancel()
  const stopClock = action.timeout
    ? scope.clock.after(action.timeout, () => stop.abort())
    : undefined

  expectProcesses(Object.keys(steps).length)
  const stoppable = withRun(scope, { signal: stop.signal })
  const record = new StepRecord(scope, steps)
  const slots = new StepSlots(action.maxParallel, (text) => output.note(text))
  const ended = new Map<string, StepEnd>()
  const resultsOf = (names: Iterable<string>): Record<string, StepResult<Json>> =>
    Object.fromEntries(
      [...names].map((name) => [
        name,
        { status: ended.get(name)!.status, data: ended.get(name)!.data },
      ]),
    )

  const take = async (name: string, step: Step, blocker: string | undefined): Promise<StepEnd> => {
    const kept = record.kept(name)
    if (kept) return kept
    if (stop.signal.aborted) return STEP_CANCELLED
    if (blocker && !step.always) return skipped(`${blocker} failed`)
    const before = (): Record<string, StepResult<Json>> => resultsOf(ancestorsOf(steps, name))
    return runStep({ scope: stoppable, slots, record }, { name, step, before }).catch(endOfThrow)
  }

  // For each step: the name of a failed step that blocks the steps after it, if there is one.
  const turns = new Map<string, Promise<string | undefined>>()
  for (const [name, step] of inRunOrder(steps)) {
    const announce = { type: 'step', path: [name], uses: step.uses, needs: step.needs } as const
    void output.forward({ ...announce, status: 'waiting' })
    const turn = Promise.all(step.needs.map((need) => turns.get(need)!)).then(async (blockers) => {
      const blocker = blockers.find(Boolean)
      const end = await take(name, step, blocker)
      const { status, error, durationMs, logFile } = end
      const isForgiven = status === 'failed' && isForgivable(step, end)
      ended.set(name, end)
      record.note(name, name, end)
      void output.forward({
        ...announce,
        status,
        error,
        durationMs,
        logFile,
        note: isForgiven ? 'allowed to fail' : end.note,
      })
      return error && !isForgiven ? name : blocker
    })
    turns.set(name, turn)
  }
  await Promise.all(turns.values())
  stopClock?.()
  run.signal?.removeEventListener('abort', cancel)

  for (const [name, { uses, needs }] of Object.entries(steps)) {
    const error = shared.services.crashOf(uses)
    if (!error || ended.get(name)?.status !== 'succeeded') continue
    const { logFile } = ended.get(name)!
    ended.set(name, { status: 'failed', data: null, error })
    void output.forward({
      type: 'step',
      path: [name],
      uses,
      needs,
      status: 'failed',
      error,
      logFile,
    })
  }

  // In the order of the script, not of who ended first, so that the same failure reads the same.
  const failures = Object.entries(steps).flatMap(([name, step]): [string, StepEnd][] => {
    const end = ended.get(name)
    return end?.error && !isForgivable(step, end) ? [[name, end]] : []
  })
  const stopped = run.signal?.aborted ? CANCELLED : timedOut(action.id, action.timeout ?? 0)
  const error = stop.signal.aborted ? stopped : errorOf(failures)
  if (!error && !staysUp(call.graph, action.id)) record.noteSuccess()
  const data = resultsOf(Object.keys(steps)) as unknown as Json
  const fits = Buffer.byteLength(JSON.stringify(data)) <= LIMITS.dataBytes
  const outcome = await readOutcome(action, {
    data: fits ? data : statusesOnly(ended),
    error,
    exitCode: failures[0]?.[1].exitCode,
  })
  return { ...outcome, cut: !fits, finishedSteps: record.finished }
}

/** `continueOnError` never forgives a refusal, which may be there to stop the very next step. */
function isForgivable({ continueOnError = false }: Step, { error }: StepEnd): boolean {
  return continueOnError && !isRefusal(error)
}

function errorOf(failures: [string, StepEnd][]): ResultError | undefined {
  const errors = failures.flatMap(([, { error }]) => error ?? [])
  if (errors.length === 0) return undefined
  // Steps that share one of their `needs` fail with its message, whose output is quoted once.
  const lines = failures.map(([name, { error }]) => {
    const first = failures.find(([, other]) => other.error?.message === error?.message)?.[0]
    return first !== name && error?.message.includes('\n')
      ? `The step ${name} failed, as ${first} did.`
      : `The step ${name} failed. ${error?.message}`
  })
  return joinErrors(errors, lines.join('\n'))
}

/** When the steps' data is past the limit together. Their logs still hold what they printed. */
function statusesOnly(ended: Map<string, StepEnd>): Json {
  return Object.fromEntries([...ended].map(([name, { status }]) => [name, { status, data: null }]))
}
