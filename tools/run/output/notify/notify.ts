// Decides which webhooks hear of a call. Whatever happens there, the Result stays.
import type { Notification } from '../../../define/config.js'
import type { Result } from '../../../define/result.js'
import type { Post } from '../../../state/outbox.js'
import type { ApprovedCall } from '../../model/call.js'
import type { EventListener } from '../../model/events.js'
import type { Identity } from '../../model/identity.js'
import { recordRefusal, type Refusal } from '../records.js'
import type { Audience } from './audience.js'
import type { Notice } from './post.js'

export function audienceOf(
  call: Pick<ApprovedCall, 'root' | 'config' | 'action' | 'grants' | 'shell'>,
  emit: EventListener | undefined,
): Audience {
  const { root, config, action, grants, shell } = call
  const urls = grants.get(action.id)?.webhooks ?? {}
  return { root, targets: config.notify ?? [], urls, environment: shell, emit }
}

export async function notify(audience: Audience, notice: Notice): Promise<void> {
  const { occasion, identity, result } = notice
  const wanted = audience.targets.filter(
    (target) =>
      hearsOf(target, occasion) &&
      // A step is part of its workflow's outcome, unless it is asked for by name.
      (target.actions?.includes(result.actionId) ?? identity.depth === 0),
  )
  if (wanted.length === 0) return
  const { deliver } = await import('./deliver.js')
  await Promise.all(wanted.map((target) => deliver(audience, target, notice)))
}

/** Records that a call did not start, and posts that. */
export async function refuseAndNotify(
  audience: Audience,
  identity: Identity,
  refusal: Refusal,
): Promise<Result> {
  const { result, record } = recordRefusal(audience.root, identity, refusal)
  await notify(audience, { occasion: 'refused', identity, result, record })
  return result
}

export function hearsOf({ on = 'always' }: Notification, occasion: Post['occasion']): boolean {
  const isOutcome = occasion === 'success' || occasion === 'failure'
  return [on].flat().some((when) => when === occasion || (when === 'always' && isOutcome))
}
