// What an agent is told of its request.
import { LAUNCHER } from '../../catalog/paths.js'
import { Failure } from '../../define/failure.js'
import { LIMITS } from '../../define/limits.js'
import { agentShellMarker } from '../../process/agent-shell.js'
import type { StoredRequest } from '../../state/requests.js'
import { commandOf } from '../admission/approve.js'
import type { Requester } from './requester.js'

export function approveCommand(id: string): string {
  return `${LAUNCHER} approve ${id}`
}

/** One sentence. As in any refusal for want of approval, its last line is the call as a command. */
export function waitsMessage({ admitted, host }: Requester, request: StoredRequest): string {
  const { id, createdAt } = request
  const missing = request.errorCode === 'MISSING_SECRET' ? missingSecrets(admitted) : []
  const marker = host.server ? undefined : agentShellMarker(process.env)
  const minutes = Math.ceil((Date.parse(createdAt) + LIMITS.requestMs - Date.now()) / 60_000)
  return (
    `${admitted.action.id} needs a person's approval` +
    (missing.length > 0 ? ` and their ${missing.join(', ')}` : '') +
    (marker ? `, and ${marker} shows that this is an agent's shell, where nothing approves` : '') +
    `, so request ${id} waits: ask a person to run "${approveCommand(id)}" within ${minutes} min, ` +
    'then repeat this call to get its Result; you get none if they run it by hand, ' +
    `from the repository root, as:\n  ${commandOf(admitted)}`
  )
}

export function missingSecrets({ grants }: Requester['admitted']): string[] {
  return [...new Set([...grants.values()].flatMap(({ missing }) => missing))]
}

export function stillWaiting(requester: Requester, request: StoredRequest): Failure {
  return new Failure(request.errorCode, waitsMessage(requester, request))
}

export function stillRunning({ id, actionId }: StoredRequest): Failure {
  return new Failure(
    'CONFIRMATION_REQUIRED',
    `A person has approved request ${id}, and ${actionId} is running: repeat this call later to get its Result.`,
    true,
  )
}

export function lost({ id, actionId }: StoredRequest): Failure {
  return new Failure(
    'FAILED',
    `A person approved request ${id}, but their ops was killed while ${actionId} ran. ` +
      'Part of it may be done. Ask them before you call again.',
  )
}

export function denied({ id, actionId }: StoredRequest, reason: string | null): Failure {
  return new Failure(
    'DENIED',
    `A person denied request ${id}, so ${actionId} was not run. Do not try again unless asked to.` +
      (reason ? ` Their reason: ${reason}` : ''),
  )
}

export const TOO_MANY =
  `No request was made: ${LIMITS.requests} wait already, which is the limit. ` +
  `A person can list them with "${LAUNCHER} approvals".`

export const HOLDS_A_SECRET =
  'No request was made: an input holds the value of a secret, which ops does not store.'
