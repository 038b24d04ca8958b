import type { ScriptStore } from '../catalog/script-store.js'
import type { Result } from '../define/result.js'
import { parentRunOf } from '../policy/lineage.js'
import { expectProcesses } from '../process/pipes/named.js'
import { prepareLifeline } from '../state/holders.js'
import { pruneRunFiles } from '../state/prune.js'
import { approveUpFront } from './admission/approve.js'
import type { Call } from './model/call.js'
import type { Host } from './model/host.js'
import type { Run } from './model/run.js'
import { prepare, refused, shownToCaller, type Prepared } from './prepare.js'
import { afterRun } from './requests/requests.js'
import { fetchUpFront } from './scope/fetch-up-front.js'
import { Series } from './scope/series.js'

/** The one way to run an action, for every caller. An expected failure is a Result, not a throw. */
export async function invoke(store: ScriptStore, call: Call, host: Host = {}): Promise<Result> {
  const [result] = await invokeInOrder(store, [call], host)
  return result!
}

/** All are judged, and approved by one answer, before any starts. The first failure ends it. */
export async function invokeInOrder(
  store: ScriptStore,
  calls: readonly Call[],
  host: Host,
): Promise<Result[]> {
  const all: Prepared[] = []
  const isInSeries = calls.length > 1
  // Their pipes are made with the lifeline, while the calls are judged.
  for (const { id } of calls) expectProcesses(store.rememberedSteps(id))
  const lifeline = prepareLifeline(store.root)
  try {
    for (const call of calls) {
      const { prepared, refusal } = await prepare(store, { ...call, isInSeries }, host, all)
      if (refusal) return [refusal]
      all.push(prepared)
    }
  } finally {
    await lifeline
  }
  const { by, denial } = await approveUpFront(all)
  if (denial) return [shownToCaller(denial.of, await refused(denial.of, denial.error))]

  const series = new Series(calls.length)
  const results: Result[] = []
  try {
    for (const each of all) {
      const result = await series
        .runOnce(each.admitted, () => start(each, by, series))
        .then(
          (ran) => afterRun(each, ran),
          (error: unknown) => refused(each, error),
        )
      results.push(shownToCaller(each, result))
      if (result.error || each === all.at(-1)) break
      await each.call.onDone?.(result)
    }
    return results
  } finally {
    await series.end(calls[0]?.signal)
  }
}

async function start(prepared: Prepared, by: string | undefined, series: Series): Promise<Result> {
  const { admitted, call, host, identity, questions, guard, runner } = prepared
  const approvals = new Map(by === undefined ? [] : questions.map(({ key }) => [key, by]))
  // A redactor cannot be handed to a supervisor. The runs make their own.
  const approved = { ...admitted, redactor: undefined, approvals }
  pruneRunFiles(admitted.root)
  call.onStart?.()
  const scope = { call: approved, host, shared: series.sharedFor(approved) }
  const run: Run = {
    identity,
    action: admitted.graph.get(identity.actionId),
    inputs: admitted.inputs,
    approvedBy: approvals.size > 0 ? by! : (call.approved?.by ?? admitted.changeApprovedBy ?? null),
    answers: [],
    inherited: { locks: parentRunOf(process.env)?.locks, ignoresData: host.showsOutput },
    keptSteps: admitted.keptSteps,
    signal: call.signal,
    emit: (event) => call.onEvent?.(event),
  }
  return guard.count(async () => {
    const refusal = call.restart ? undefined : await fetchUpFront(scope, run)
    if (refusal) return refusal
    await call.onApproved?.()
    return runner(scope, run)
  })
}
