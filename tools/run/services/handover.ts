// What ops and a supervisor say to each other. It goes over their channel, never argv or the disk.
import type { Action } from '../../catalog/action.js'
import { Graph } from '../../catalog/graph.js'
import { Failure } from '../../define/failure.js'
import type { InputValues } from '../../define/inputs.js'
import type { Result, ResultError } from '../../define/result.js'
import type { Answer, ApprovalRequest, Approver } from '../../policy/approval.js'
import { Redactor } from '../../policy/redaction/redactor.js'
import type { Snapshot } from '../../process/protocol.js'
import type { Call } from '../model/call.js'
import type { RunEvent } from '../model/events.js'
import type { Run, Trace } from '../model/run.js'
import { CallServices } from '../scope/call-services.js'

const COMMAND_MARK = 'ops-confined-command'

/** A call that has been admitted and approved, as plain data. */
export interface Handover extends Pick<
  Trace,
  'config' | 'action' | 'scripts' | 'grants' | 'approvals'
> {
  root: string
  actions: readonly Action[]
  snapshots: Map<string, Snapshot | null>
  /** The host's sandbox, around `COMMAND_MARK`. */
  confinement: string[] | undefined
  run: Omit<Run, 'emit' | 'signal'>
  inputs: InputValues
  approvedBy: string | null
}

export type ToSupervisor =
  | { type: 'start'; handover: Handover }
  | { type: 'answer'; ticket: number; answer: Answer }
  | { type: 'cancel' }
  /** The caller has its Result. Until then, the service ends with the caller. */
  | { type: 'keep' }

export type FromSupervisor =
  | { type: 'event'; event: RunEvent }
  | { type: 'question'; ticket: number; request: ApprovalRequest }
  | { type: 'ready' | 'ended'; result: Result }
  | { type: 'refused'; error: ResultError }

export async function pack(
  trace: Trace,
  run: Run,
  inputs: InputValues,
  approvedBy: string | null,
): Promise<Handover> {
  const { store, graph, config, action, scripts, grants, approvals, call } = trace
  const snapshots: Handover['snapshots'] = new Map()
  for (const { id, exec } of graph.actions) {
    if (!exec) snapshots.set(id, await store.snapshotOf(scripts.get(id)!))
  }
  const confinement = call.confine?.([COMMAND_MARK])
  if (confinement && !confinement.includes(COMMAND_MARK)) {
    throw new Failure(
      'UNAVAILABLE',
      `The sandbox of this host cannot hold a service. A person can start ${action.id} in a terminal.`,
    )
  }
  const plain = { ...run, emit: undefined, signal: undefined }
  return {
    config,
    action,
    scripts,
    grants,
    approvals,
    snapshots,
    confinement,
    inputs,
    approvedBy,
    root: store.root,
    actions: graph.actions,
    run: plain,
  }
}

export function unpack(handover: Handover, approve: Approver): Trace {
  const { root, config, action, scripts, grants, approvals, inputs, snapshots, confinement, run } =
    handover
  const masked = new Set([...grants.values()].flatMap((grant) => grant.masked))
  const confine: Call['confine'] =
    confinement && ((argv) => confinement.flatMap((word) => (word === COMMAND_MARK ? argv : word)))
  return {
    config,
    action,
    scripts,
    grants,
    approvals,
    inputs,
    approve,
    store: { root, snapshotOf: ({ id }) => Promise.resolve(snapshots.get(id) ?? null) },
    call: { id: action.id, caller: run.caller, confine },
    graph: new Graph(handover.actions),
    redactor: new Redactor([...masked], config.redact),
    services: new CallServices(root, run.runId),
    needs: new Map(),
    errors: [],
  }
}
