// All that differs between `ops panel` and the tab in Harness.
import type { Call, Host } from '../../api/invoke.js'
import type { HistoryScope } from '../../api/logs.js'
import { messageOf } from '../../base/errors.js'
import type { Action } from '../../catalog/action.js'
import { OPS_FOLDER } from '../../catalog/paths.js'
import type { Approver } from '../../define/approval.js'
import type { Result } from '../../define/result.js'
import type { PanelCatalog } from './protocol.js'

export interface Listing extends Pick<PanelCatalog, 'broken'> {
  actions: Action[]
}

/** The listing when there is none to read: the reason shows where the actions would. */
export function unreadable(error: unknown): Listing {
  const diagnostics = [messageOf(error)]
  return { actions: [], broken: [{ id: OPS_FOLDER, source: OPS_FOLDER, diagnostics, affects: [] }] }
}

/** How the panel follows a call, and answers its questions. */
export type Following = Required<
  Pick<Call, 'onEvent' | 'onMasks' | 'signal'> & Pick<Host, 'approve'>
>

/** What the panel contributes to a call. Its host adds the rest. */
export type PanelCall = Following & Pick<Call, 'id' | 'readInputs' | 'onInputFault' | 'resume'>

export interface PanelHost {
  root: string
  listing(): Listing | Promise<Listing>
  invoke(call: PanelCall): Promise<Result>
  /** Asks in place of the page. */
  approve?: Approver
  /** Without it, the page offers no restart. */
  restart?: (runId: string, following: Following) => Promise<Result>
  /** Only where a click proves a person may the page see and answer agents' requests. */
  takesRequests?: boolean
  /** Limits history, logs and services. */
  scope?: HistoryScope
}
