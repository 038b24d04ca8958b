import { Graph } from '../../catalog/graph.js'
import { cancelled, Failure } from '../../define/failure.js'
import { maskedCode } from '../../policy/approval.js'
import { grantAll } from '../../policy/grants.js'
import type { Host } from '../model/host.js'
import { changedWhileAsking } from './held-code.js'
import type { Offer } from './spec.js'

/**
 * Has a person approve what has changed in a tool's sources, before any of it is loaded.
 * Gives who approved, if anything had changed.
 */
export async function requirePin(
  root: string,
  { spec, action }: Offer,
  { server, approve }: Host,
  signal: AbortSignal | undefined,
): Promise<string | undefined> {
  const pin = server?.pin
  if (!pin) return undefined
  const reached = new Graph(spec.actions).reach(action)
  const changes = pin.changesOf(reached)
  if (changes.size === 0) return undefined

  const { redactor } = await grantAll(root, { ...spec, actions: [action] })
  const lines = [
    `The code of ${action.id} has changed since this server started.`,
    ...maskedCode(pin.describe(changes), redactor),
    'Trust this version, and run it?',
  ]
  const question = lines.join('\n')
  const answer = await approve?.({
    actionId: action.id,
    effect: action.effect,
    inputs: null,
    question,
    signal,
  })
  if (signal?.aborted) throw cancelled()
  if (typeof answer === 'object') {
    pin.accept(changes)
    const later = pin.namesOf(pin.changesOf(reached))
    if (later.length === 0) return answer.by
    throw changedWhileAsking(later)
  }

  const changed = `Changed since this server started: ${pin.namesOf(changes).join(', ')}.`
  throw answer === 'declined'
    ? new Failure(
        'DENIED',
        `${changed} The change was not approved. Undo it, or ask the person what to do.`,
      )
    : new Failure(
        'CONFIRMATION_REQUIRED',
        `${changed} That needs a person's approval, and no one can be asked here. ` +
          `A person can review it and restart the server, or run it: .ops/ops run ${action.id}`,
      )
}
