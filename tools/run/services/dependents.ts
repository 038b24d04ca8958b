import { setMaxListeners } from 'node:events'
import { ancestorsOf } from '../../catalog/step.js'
import type { ResultError } from '../../define/result.js'
import type { Outcome } from '../body/read-outcome.js'
import { succeeded } from '../output/records.js'
import type { Run, Trace } from '../model/run.js'
import type { Flow } from '../workflow/run-step.js'

/** Stops a run, and fails it, when a service that it depends on ends. */
export async function asDependent(
  { trace, run }: Flow,
  work: () => Promise<Outcome>,
): Promise<Outcome> {
  const { needs = [], calls = [] } = trace.graph.get(run.actionId)
  const loss = lossAmong(trace, [...needs, ...calls, ...earlierSteps(trace, run)])
  run.signal = eitherSignal(run.signal, loss)
  const outcome = loss.aborted ? succeeded(null) : await work()
  return loss.aborted ? { ...outcome, exitCode: null, error: loss.reason as ResultError } : outcome
}

/** Aborts, with the error as its reason, on the loss of any service that these actions reach. */
export function lossAmong({ graph, services }: Trace, ids: readonly string[]): AbortSignal {
  const reached = new Set(ids.flatMap((id) => graph.reach(graph.get(id))))
  return AbortSignal.any(
    [...reached].filter(({ service }) => service).map(({ id }) => services.lossSignal(id)),
  )
}

export function eitherSignal(first: AbortSignal | undefined, second: AbortSignal): AbortSignal {
  const either = AbortSignal.any(first ? [first, second] : [second])
  setMaxListeners(0, either)
  return either
}

/** The actions of the steps whose failure would hold this one back. */
function earlierSteps({ graph }: Trace, { step, startedBy }: Run): string[] {
  const steps = startedBy && graph.get(startedBy).steps
  if (!step || !steps || steps[step]?.always) return []
  return [...ancestorsOf(steps, step)]
    .map((name) => steps[name]!)
    .filter(({ continueOnError }) => !continueOnError)
    .map(({ uses }) => uses)
}
