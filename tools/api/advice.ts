import type { Action } from '../catalog/action.js'
import { agentTimeoutOf } from '../policy/timeout.js'
import type { FinishedRun } from '../state/audit/index/tally.js'

/** Advice looks only this far back, so that it goes away once its cause is fixed. */
export const RECENT_RUNS = 20
const FEWEST_RUNS = 5
const NEAR_TIMEOUT = 0.8
const OFTEN = 0.25

export interface Advice {
  kind: 'near-timeout' | 'mostly-failing' | 'never-used'
  message: string
}

interface History {
  action: Action
  runs: number
  /** Its newest runs that succeeded or failed. */
  recent: FinishedRun[]
}

export function adviceFor(history: History): Advice[] {
  return [nearTimeout, mostlyFailing, neverUsed].flatMap((rule) => rule(history) ?? [])
}

function nearTimeout({ action, recent }: History): Advice | undefined {
  const timeout = agentTimeoutOf(action)
  const timed = recent.filter(({ caller }) => action.timeout !== null || caller === 'agent')
  if (timeout === 0 || timed.length < FEWEST_RUNS) return undefined
  const near = timed.filter(({ durationMs }) => (durationMs ?? 0) >= timeout * NEAR_TIMEOUT)
  if (near.length < timed.length * OFTEN) return undefined
  const [runs, verb] = action.timeout === null ? ['runs by agents', 'Set'] : ['runs', 'Raise']
  return {
    kind: 'near-timeout',
    message:
      `${near.length} of its last ${timed.length} ${runs} came near or reached the timeout of ` +
      `${timeout} ms. ${verb} "timeout" in ${action.source}, or give it less to do.`,
  }
}

function mostlyFailing({ action, recent }: History): Advice | undefined {
  const failures = recent.filter(({ ok }) => !ok).length
  if (recent.length < FEWEST_RUNS || failures * 2 <= recent.length) return undefined
  return {
    kind: 'mostly-failing',
    message:
      `${failures} of its last ${recent.length} runs failed. ` +
      `".ops/ops audit --action ${action.id} --failed" lists them.`,
  }
}

function neverUsed({ action, runs }: History): Advice | undefined {
  if (runs > 0) return undefined
  return {
    kind: 'never-used',
    message: `It was never used in this checkout. If no one needs it elsewhere, remove ${action.source}.`,
  }
}
