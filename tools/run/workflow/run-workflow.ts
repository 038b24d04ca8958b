import { setMaxListeners } from 'node:events'
import { isDeepStrictEqual } from 'node:util'
import { afterRunning } from '../../base/clock.js'
import type { Json } from '../../base/json.js'
import { staysUp } from '../../catalog/stays-up.js'
import { ancestorsOf, inRunOrder, type Step, type Steps } from '../../catalog/step.js'
import { CANCELLED } from '../../define/failure.js'
import { LIMITS } from '../../define/limits.js'
import { EXIT_CODES, type ResultError } from '../../define/result.js'
import type { StepResult } from '../../define/workflow.js'
import type { Redactor } from '../../policy/redaction/redactor.js'
import { Journal, type FinishedStep } from '../../state/journal.js'
import { readOutcome } from '../body/read-outcome.js'
import type { Outcome } from '../model/outcome.js'
import { failedOutcome, timedOut } from '../model/outcome.js'
import { withRun, type Scope } from '../scope/scope.js'
import { stepsNotToRepeat } from './kept-steps.js'
import { runStep, type StepEnd } from './run-step.js'
import { StepSlots } from './step-slots.js'

/** Starts each step as soon as those that it needs have ended. */
export async function runWorkflow(scope: Scope, steps: Steps): Promise<Outcome> {
  const { call, shared, run, output } = scope
  const { action, inputs } = run
  const stop = new AbortController()
  setMaxListeners(0, stop.signal)
  const cancel = (): void => stop.abort(run.signal?.reason)
  run.signal?.addEventListener('abort', cancel)
  if (run.signal?.aborted) cancel()
  const stopClock = action.timeout ? afterRunning(action.timeout, () => stop.abort()) : undefined

  const stoppable = withRun(scope, { signal: stop.signal })
  const journal = new Journal(call.root, run.identity.runId, action.id, inputs)
  const kept = stepsNotToRepeat(call.graph, steps, run.keptSteps)
  const slots = new StepSlots()
  let hasWaited = false
  const sayWaiting = (): void => {
    if (!hasWaited)
      output.note('some steps wait for others to end, to stay within "ulimit -n" and "ulimit -u".')
    hasWaited = true
  }
  const ended = new Map<string, StepEnd>()
  const resultsOf = (names: Iterable<string>): Record<string, StepResult<Json>> =>
    Object.fromEntries(
      [...names].map((name) => [
        name,
        { status: ended.get(name)!.status, data: ended.get(name)!.data },
      ]),
    )

  const take = async (name: string, step: Step, blocker: string | undefined): Promise<StepEnd> => {
    const earlier = kept.get(name)
    if (earlier) {
      return { status: 'succeeded', data: earlier.data, note: 'kept from the earlier run' }
    }
    if (stop.signal.aborted) return { status: 'cancelled', data: null }
    if (blocker && !step.always) return { status: 'skipped', data: null, note: `${blocker} failed` }
    const start = (): Promise<StepEnd> =>
      runStep(stoppable, name, step, () => resultsOf(ancestorsOf(steps, name)))
    return slots.run(start, sayWaiting).catch((error: unknown) => ({
      status: 'failed',
      data: null,
      error: failedOutcome(error).error ?? undefined,
    }))
  }

  // For each step: the name of a failed step that blocks the steps after it, if there is one.
  const turns = new Map<string, Promise<string | undefined>>()
  for (const [name, step] of inRunOrder(steps)) {
    const announce = { type: 'step', path: [name], uses: step.uses, needs: step.needs } as const
    void output.forward({ ...announce, status: 'waiting' })
    const turn = Promise.all(step.needs.map((need) => turns.get(need)!)).then(async (blockers) => {
      const blocker = blockers.find(Boolean)
      const end = await take(name, step, blocker)
      const { status, data, error, durationMs, logFile } = end
      const isForgiven = status === 'failed' && isForgivable(step, end)
      ended.set(name, end)
      if (status === 'succeeded') {
        journal.add(
          kept.get(name)?.masked
            ? kept.get(name)!
            : toFinishedStep(name, step, data, shared.secrets.redactor),
        )
      }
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
    const error = shared.services.lossOf(uses)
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
  if (!error && !staysUp(call.graph, action.id)) journal.add({ succeeded: true })
  const data = resultsOf(Object.keys(steps)) as unknown as Json
  const fits = Buffer.byteLength(JSON.stringify(data)) <= LIMITS.dataBytes
  const outcome = await readOutcome(action, {
    data: fits ? data : statusesOnly(ended),
    error,
    exitCode: failures[0]?.[1].exitCode,
  })
  return { ...outcome, cut: !fits }
}

function toFinishedStep(
  name: string,
  { uses }: Step,
  data: Json,
  redactor: Redactor,
): FinishedStep {
  const shown = redactor.json(data)
  return { step: name, uses, data: shown, masked: !isDeepStrictEqual(shown, data) }
}

/** `continueOnError` never forgives a refusal, which may be there to stop the very next step. */
function isForgivable({ continueOnError = false }: Step, { error }: StepEnd): boolean {
  return continueOnError && EXIT_CODES[error?.code ?? 'FAILED'] !== EXIT_CODES.DENIED
}

function errorOf(failures: [string, StepEnd][]): ResultError | undefined {
  const errors = failures.flatMap(([, { error }]) => error ?? [])
  if (errors.length === 0) return undefined
  return {
    code: errors.find(({ code }) => EXIT_CODES[code] === EXIT_CODES.DENIED)?.code ?? 'FAILED',
    message: failures
      .map(([name, { error }]) => `The step ${name} failed. ${error?.message}`)
      .join('\n'),
    retryable: errors.every(({ retryable }) => retryable),
  }
}

/** When the steps' data is past the limit together. Their logs still hold what they printed. */
function statusesOnly(ended: Map<string, StepEnd>): Json {
  return Object.fromEntries([...ended].map(([name, { status }]) => [name, { status, data: null }]))
}
