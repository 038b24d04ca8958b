// The life of a run that stays up: a service, or a called workflow that ends in services.
import { once } from 'node:events'
import type { Json } from '../../base/json.js'
import { CANCELLED } from '../../define/failure.js'
import type { ResultError } from '../../define/result.js'
import { isStopWanted, POLL_MS, writeService, type ServiceRecord } from '../../state/services.js'
import type { Outcome } from '../body/read-outcome.js'
import { resultOf, succeeded } from '../output/records.js'
import type { Flow } from '../workflow/run-step.js'
import { claim } from './claim.js'
import { eitherSignal, lossAmong } from './dependents.js'
import { serve } from './serve.js'
import { staysUp } from '../../catalog/stays-up.js'
import type { Work } from './with-services.js'

export async function stand(flow: Flow, work: Work): Promise<Outcome> {
  const { trace, run, output } = flow
  const { root } = trace.store
  const { id, service } = trace.graph.get(run.actionId)
  const record = await claim(flow)
  const facts = { service: id, runId: record.runId, alreadyRunning: record.runId !== run.runId }
  if (facts.alreadyRunning) {
    output.note(`${id} is running already, as the run ${record.runId}.`)
    trace.services.watch(record)
    return succeeded(facts)
  }

  const asked = new AbortController()
  const poll = setInterval(() => isStopWanted(root, run.runId) && asked.abort(), POLL_MS)
  run.signal = eitherSignal(run.signal, asked.signal)
  run.signal.addEventListener('abort', () => update(root, record, 'stopping'))
  let readyWith: Json | undefined
  const announce = (data: Json): void => {
    readyWith = data
    update(root, record, 'ready')
    const until = record.partOf
      ? ''
      : ` It runs until ${run.onReady ? '' : 'Ctrl-C or '}".ops/ops service stop ${id}".`
    output.interject(`${id} is ready.${until}`)
    run.onReady?.(resultOf(run, succeeded(trace.redactor.json(data)), output.summary()))
  }

  try {
    const outcome = service
      ? await work((execution) => serve(execution, service.ready, output, () => announce(facts)))
      : await holdWorkflow(flow, await work(), announce)
    // To be stopped is how a service is meant to end. Only an interrupt of the call is a cancel.
    const isStopped = outcome.error?.code === 'CANCELLED' && (asked.signal.aborted || record.partOf)
    return isStopped && readyWith !== undefined ? succeeded(readyWith) : outcome
  } finally {
    clearInterval(poll)
    update(root, record, 'stopping')
  }
}

async function holdWorkflow(
  { trace, run }: Flow,
  outcome: Outcome,
  announce: (data: Json) => void,
): Promise<Outcome> {
  const { id, steps = {}, needs = [] } = trace.graph.get(run.actionId)
  if (outcome.error || !staysUp(trace.graph, id, outcome.data)) return outcome
  const vital = Object.values(steps).filter(({ continueOnError }) => !continueOnError)
  const loss = lossAmong(trace, [...needs, ...vital.map(({ uses }) => uses)])
  // Kept on the run, since Node may collect a combined signal that only its listener holds.
  run.signal = eitherSignal(run.signal, loss)
  if (!run.signal.aborted) {
    announce(outcome.data)
    await once(run.signal, 'abort')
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
