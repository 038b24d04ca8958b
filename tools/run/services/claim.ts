import { setTimeout as sleep } from 'node:timers/promises'
import { isDeepStrictEqual } from 'node:util'
import { hashOf } from '../../base/hash.js'
import { environmentNamed } from '../../catalog/environments.js'
import { CALLERS } from '../../define/caller.js'
import type { InputValues } from '../../define/inputs.js'
import { birthOf } from '../../process/alive.js'
import { ownLifeline } from '../../state/holders.js'
import { takeLock } from '../../state/lock.js'
import { logFileOf } from '../../state/run-log.js'
import {
  listServices,
  POLL_MS,
  writeService,
  type ServiceRecord,
  type ServiceStart,
} from '../../state/services.js'
import { isTopRun } from '../model/run.js'
import type { Scope } from '../scope/scope.js'
import { codeHashOf } from './code-hash.js'

/**
 * The record of the service with these inputs: a new one for this run, or that of another run once
 * it is ready. One that is starting or stopping is waited for.
 */
export async function claim(scope: Scope): Promise<ServiceRecord> {
  const { call, shared, run, output } = scope
  const { root } = call
  const { inputs, signal } = run
  const { actionId: id, runId, caller, sessionId, environment } = run.identity
  const key = hashOf(JSON.stringify([id, inputs]) + (environment ?? '')).slice(0, 16)
  for (let round = 0; ; round++) {
    const release = await takeLock(root, `service_${key}`, { signal })
    try {
      const other = listServices(root).find((record) => record.key === key)
      if (other?.status === 'ready') return other
      if (other && round === 0) output.note(`waiting for ${id}, which is ${other.status}.`)
      if (!other) {
        const record: ServiceRecord = {
          id,
          runId,
          caller,
          sessionId,
          environment,
          key,
          status: 'starting',
          startedAt: new Date().toISOString(),
          partOf: isTopRun(run) ? null : call.action.id,
          callers: (call.action.callers ?? CALLERS).filter(
            (each) => environmentNamed(call.config, environment).callers?.includes(each) ?? true,
          ),
          logFile: logFileOf(runId),
          pid: process.pid,
          birth: birthOf(process.pid) ?? '',
          lifeline: ownLifeline(root),
          start: startOf(scope),
        }
        writeService(root, record)
        shared.services.noteListed(runId)
        return record
      }
    } finally {
      release()
    }
    await sleep(POLL_MS)
  }
}

function startOf({ call, shared, run }: Scope): ServiceStart {
  const inputs = shared.secrets.redactor.json(run.inputs) as InputValues
  return {
    inputs,
    isMasked: !isDeepStrictEqual({ ...inputs }, { ...run.inputs }),
    wasApproved: run.approvedBy !== null,
    isWorkflow: !run.action.service,
    isDetached: isTopRun(run) && run.onReady !== undefined,
    traceId: run.identity.traceId,
    codeHash: codeHashOf(call, run.action),
  }
}
