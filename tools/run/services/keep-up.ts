// The life of a run that stays up: a service, or a called workflow that ends in services.
import { once } from 'node:events'
import type { Json } from '../../base/json.js'
import { anySignal } from '../../base/signals.js'
import { staysUp } from '../../catalog/stays-up.js'
import { CANCELLED } from '../../define/failure.js'
import type { ResultError } from '../../define/result.js'
import {
  isStopWanted,
  POLL_MS,
  whoAskedToStop,
  writeService,
  type ServiceRecord,
} from '../../state/services.js'
import { resultOf, succeeded, type Outcome } from '../model/outcome.js'
import { withRun, type Scope, type Wrapper } from '../scope/scope.js'
import { claim } from './claim.js'
import { lossAmong } from './dependents.js'

export const withKeepingUp: Wrapper = async (scope, next) => {
  const { call, shared, run, output } = scope
  const { root } = call
  const { id, service } = run.action
  const { runId } = run.identity
  const record = await claim(scope)
  const facts = { service: id, runId: record.runId, alreadyRunning: record.runId !== runId }
  if (facts.alreadyRunning) {
    output.note(`${id} is running already, as the run ${record.runId}.`)
    shared.services.watch(record)
    return succeeded(facts)
  }

  const asked = new AbortController()
  const poll = setInterval(() => isStopWanted(root, runId) && asked.abort(), POLL_MS)
  const signal = anySignal(run.signal, asked.signal)
  signal.addEventListener('abort', () => update(root, record, 'stopping'))
  const stoppable = withRun(scope, { signal })

  let readyWith: Json | undefined
  const announce = (data: Json): void => {
    readyWith = data
    update(root, record, 'ready')
    const until = record.partOf
      ? ''
      : ` It runs until ${run.onReady ? '' : 'Ctrl-C or '}".ops/ops service stop ${id}".`
    output.interject(`${id} is ready.${until}`)
    run.onReady?.(
      resultOf(run.identity, succeeded(shared.secrets.redactor.json(data)), output.summary()),
    )
  }

  try {
    const outcome = service
      ? await next({ ...stoppable, announceReady: () => announce(facts) })
      : await holdWorkflow(stoppable, await next(stoppable), announce)
    // A service that is stopped after it was ready has succeeded. Ctrl-C on its call is a cancel.
    const isStopped = outcome.error?.code === 'CANCELLED' && (asked.signal.aborted || record.partOf)
    return {
      ...(isStopped && readyWith !== undefined ? succeeded(readyWith) : outcome),
      stoppedBy: whoAskedToStop(root, runId),
    }
  } finally {
    clearInterval(poll)
    update(root, record, 'stopping')
  }
}

async function holdWorkflow(
  scope: Scope,
  outcome: Outcome,
  announce: (data: Json) => void,
): Promise<Outcome> {
  const { call, run } = scope
  const { id, steps = {}, needs = [] } = run.action
  if (outcome.error || !staysUp(call.graph, id, outcome.data)) return outcome
  const vital = Object.values(steps).filter(({ continueOnError }) => !continueOnError)
  const loss = lossAmong(scope, [...needs, ...vital.map(({ uses }) => uses)])
  const over = anySignal(run.signal, loss)
  if (!over.aborted) {
    announce(outcome.data)
    await once(over, 'abort')
  }
  return { ...outcome, error: loss.aborted ? (loss.reason as ResultError) : CANCELLED }
}

function update(root: string, record: ServiceRecord, status: ServiceRecord['status']): void {
  try {
    if (!isStopWanted(root, record.runId)) writeService(root, { ...record, status })
  } catch {
    // A full disk is no reason to take the service down.
  }
}
