import type { Result } from '../../define/result.js'
import type { Grants } from '../../policy/grants.js'
import type { AuditRecord } from '../../state/audit/record.js'
import { callHashOf, requestFiles, type RequestFile } from '../../state/requests.js'
import type { AdmittedCall, Call } from '../model/call.js'
import type { Host } from '../model/host.js'
import type { Identity } from '../model/identity.js'
import { recordRefusal } from '../output/records.js'

/** An agent's call that has passed the gate, and so may become a request. */
export interface Requester {
  readonly admitted: Pick<
    AdmittedCall,
    'root' | 'config' | 'action' | 'graph' | 'inputs' | keyof Grants
  >
  readonly call: Call
  readonly host: Host
  readonly identity: Identity
  /** Its code has changed under the pin, so it was judged by its spec alone. */
  readonly isUnpinned?: true
}

/** An ops that an agent's script starts is a part of that script's call, and no call of its own. */
export function mayBeRequest({ call, identity }: Pick<Requester, 'call' | 'identity'>): boolean {
  const isOwnCall = identity.caller === 'agent' && (identity.depth === 0 || call.caller === 'agent')
  const isPlain = !call.isInSeries && !call.restart && call.resume === undefined
  return isOwnCall && isPlain && !call.approved
}

/** Those of earlier calls with the same action and inputs, in any conversation. */
export function filesOf({ admitted: { root, action, inputs } }: Requester): RequestFile[] {
  const files = requestFiles(root)
  const wanted = files.length > 0 && callHashOf(action.id, inputs)
  return files.filter(({ callHash }) => callHash === wanted)
}

/** Records a refusal as a part of a request's trail. */
export function refuseWithin(
  { admitted: { root, redactor, inputs }, identity }: Requester,
  { id: requestId, traceId }: { id: string; traceId: string },
  error: unknown,
): { result: Result; record: AuditRecord | undefined } {
  const within = { ...identity, traceId, requestId }
  const { result, record } = recordRefusal(root, within, { error, redactor, inputs })
  return { result: { ...result, error: result.error && { ...result.error, requestId } }, record }
}
