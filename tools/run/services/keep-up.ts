// The life of a run that stays up: a service, or a called workflow that ends in services.
import { once } from 'node:events'
import type { Json } from '../../base/json.js'
import { anySignal } from '../../base/signals.js'
import { staysUp } from '../../catalog/stays-up.js'
import { CANCELLED } from '../../define/failure.js'
import type { ResultError } from '../../define/result.js'
import { endsWithAgentsCommand } from '../../process/agent-shell.js'
import {
  isStopWanted,
  watchService,
  whoAskedToRestart,
  whoAskedToStop,
  withdrawRestart,
  writeService,
  type ServiceRecord,
} from '../../state/services.js'
import { resultOf, succeeded, type Outcome } from '../model/outcome.js'
import { withRun, type Scope, type Wrapper } from '../scope/scope.js'
import { claim } from './claim.js'
import { servicesAmong } from './dependents.js'
import { Restartable } from './restartable.js'

const ENDS_WITH_COMMAND =
  " Warning: it is in the sandbox of an agent's shell, and ends with this command. Use it within " +
  "this command, start it as a tool of ops's MCP server, or ask a person to start it."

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
  const signal = anySignal(run.signal, asked.signal)
  const restartable = new Restartable()
  let isRestarting = false
  const stopWatching = watchService(root, runId, () => {
    if (isStopWanted(root, runId)) return asked.abort()
    const by = service && !signal.aborted && whoAskedToRestart(root, runId)
    if (!by) return
    record.restarts = (record.restarts ?? 0) + 1
    update(root, record, 'starting', () => withdrawRestart(root, runId))
    isRestarting = true
    restartable.restart(by)
  })
  signal.addEventListener('abort', () => update(root, record, 'stopping'))
  const stoppable = withRun(scope, { signal })

  let readyWith: Json | undefined
  const announce = (data: Json): void => {
    isRestarting = false
    update(root, record, 'ready')
    if (readyWith !== undefined) return output.interject(`${id} is ready again.`)
    readyWith = data
    const until = record.partOf
      ? ''
      : ` It runs until ${run.onReady ? '' : 'Ctrl-C or '}".ops/ops service stop ${id}".`
    const isDoomed = !record.partOf && run.onReady && endsWithAgentsCommand()
    output.interject(`${id} is ready.${isDoomed ? ENDS_WITH_COMMAND : until}`)
    if (!record.partOf) scope.host.onReady?.()
    run.onReady?.(
      resultOf(run.identity, succeeded(shared.secrets.redactor.json(data)), output.summary()),
    )
  }

  try {
    const outcome = service
      ? await restartable.run({ ...stoppable, announceReady: () => announce(facts) }, next)
      : await holdWorkflow(stoppable, await next(stoppable), announce)
    if (asked.signal.aborted || isRestarting || shared.services.followsFromRequest(outcome.error)) {
      shared.services.noteEndOnRequest(runId)
      const how = asked.signal.aborted
        ? 'was stopped.'
        : `has ended. ${outcome.error?.message ?? ''}`
      if (record.partOf) output.note(`${id} ${how}`)
    }
    // A service that is stopped after it was ready has succeeded. Ctrl-C on its call is a cancel.
    const isStopped = outcome.error?.code === 'CANCELLED' && (asked.signal.aborted || record.partOf)
    return {
      ...(isStopped && readyWith !== undefined ? succeeded(readyWith) : outcome),
      stoppedBy: whoAskedToStop(root, runId),
    }
  } finally {
    stopWatching()
    update(root, record, 'stopping')
  }
}

async function holdWorkflow(
  scope: Scope,
  outcome: Outcome,
  announce: (data: Json) => void,
): Promise<Outcome> {
  const { call, shared, run } = scope
  const { id, steps = {}, needs = [] } = run.action
  if (outcome.error || !staysUp(call.graph, id, outcome.data)) return outcome
  const vital = Object.values(steps).filter(({ continueOnError }) => !continueOnError)
  const { services } = shared
  const crash = anySignal(
    ...servicesAmong(scope, [...needs, ...vital.map(({ uses }) => uses)]).map((each) =>
      services.crashSignal(each),
    ),
  )
  const over = anySignal(run.signal, crash, services.whenNoneIsUp())
  if (!over.aborted) {
    announce(outcome.data)
    await once(over, 'abort')
  }
  if (crash.aborted) return { ...outcome, error: crash.reason as ResultError }
  return { ...outcome, error: run.signal?.aborted ? CANCELLED : services.failureOnRequest }
}

function update(
  root: string,
  record: ServiceRecord,
  status: ServiceRecord['status'],
  then?: () => void,
): void {
  try {
    if (!isStopWanted(root, record.runId)) writeService(root, { ...record, status })
    then?.()
  } catch {
    // A full disk is no reason to take the service down.
  }
}
