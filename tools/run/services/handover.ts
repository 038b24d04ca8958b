// What ops and a supervisor say to each other. It goes over their channel, never argv or the disk.
import type { Action } from '../../catalog/action.js'
import { Graph } from '../../catalog/graph.js'
import type { Answer, ApprovalRequest, Approver } from '../../define/approval.js'
import { Failure } from '../../define/failure.js'
import type { Result, ResultError } from '../../define/result.js'
import type { Snapshot } from '../../process/protocol.js'
import type { ApprovedCall } from '../model/call.js'
import type { RunEvent } from '../model/events.js'
import type { Host } from '../model/host.js'
import type { Run } from '../model/run.js'
import type { Fetched } from '../scope/call-secrets.js'
import { newShared, type CallScope } from '../scope/scope.js'

const COMMAND_MARK = 'ops-confined-command'

/** An approved call and its top run, as plain data. */
export interface Handover {
  call: Omit<ApprovedCall, 'graph' | 'code'>
  actions: readonly Action[]
  /** By action id. */
  code: Map<string, { hash: string; snapshot: Snapshot | null }>
  /** The host's sandbox, around `COMMAND_MARK`. */
  confinement: string[] | undefined
  fetched: Fetched
  run: Omit<Run, 'emit' | 'signal'>
}

export type ToSupervisor =
  | { type: 'start'; handover: Handover }
  | { type: 'answer'; ticket: number; answer: Answer }
  | { type: 'cancel' }
  /** The caller has its Result. If the caller goes away before this, the service is stopped. */
  | { type: 'keep' }

export type FromSupervisor =
  | { type: 'event'; event: RunEvent }
  | { type: 'question'; ticket: number; request: ApprovalRequest }
  | { type: 'ready' | 'ended'; result: Result }
  | { type: 'refused'; error: ResultError }

export async function pack({ call, host, shared }: CallScope, run: Run): Promise<Handover> {
  const { graph, code: admittedCode, ...plainCall } = call
  const code: Handover['code'] = new Map()
  for (const { id, exec } of graph.actions) {
    const snapshot = exec ? null : await admittedCode.snapshotOf(id)
    code.set(id, { hash: admittedCode.hashOf(id), snapshot })
  }
  const confinement = host.confine?.([COMMAND_MARK])
  if (confinement && !confinement.includes(COMMAND_MARK)) {
    throw new Failure(
      'UNAVAILABLE',
      `The sandbox of this host cannot hold a service. A person can start ${call.action.id} in a terminal.`,
    )
  }
  const plainRun = { ...run, emit: undefined, signal: undefined }
  return {
    call: plainCall,
    actions: graph.actions,
    code,
    confinement,
    fetched: shared.secrets.fetched,
    run: plainRun,
  }
}

export function unpack(
  { call, actions, code, confinement, fetched }: Handover,
  approve: Approver,
): CallScope {
  const confine: Host['confine'] =
    confinement && ((argv) => confinement.flatMap((word) => (word === COMMAND_MARK ? argv : word)))
  const approved: ApprovedCall = {
    ...call,
    graph: new Graph(actions),
    code: {
      hashOf: (id) => code.get(id)!.hash,
      snapshotOf: (id) => Promise.resolve(code.get(id)!.snapshot),
    },
  }
  return { call: approved, host: { approve, confine }, shared: newShared(approved, fetched) }
}
