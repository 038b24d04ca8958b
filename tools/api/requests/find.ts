// The requests that wait, found without loading any script.
import { resolve } from 'node:path'
import type { Json } from '../../base/json.js'
import { quote } from '../../base/text.js'
import { visible } from '../../base/visible.js'
import { declaredSecrets } from '../../catalog/declared-secrets.js'
import { environmentIn } from '../../catalog/environments.js'
import { generatedActionsIfAny } from '../../catalog/generated-catalog.js'
import { LAUNCHER } from '../../catalog/paths.js'
import type { Effect } from '../../define/action.js'
import type { RedactConfig } from '../../define/config.js'
import { Failure } from '../../define/failure.js'
import { LIMITS } from '../../define/limits.js'
import { Redactor } from '../../policy/redaction/redactor.js'
import { secretValues } from '../../policy/secret-values.js'
import { askGit } from '../../process/git.js'
import { approveCommand } from '../../run/requests/messages.js'
import {
  liveRequests,
  standingOf,
  type LiveRequest,
  type Standing,
} from '../../run/requests/standing.js'
import { fitsTyped } from '../../state/audit/filter.js'
import { requestFiles, type RequestFile, type StoredRequest } from '../../state/requests.js'

export interface WaitingRequest {
  requestId: string
  actionId: string
  effect: Effect
  environment: string | null
  /** Redacted. A model wrote them, so show them only as text. */
  inputs: Json
  /** The conversation and the coding agent that asked, as far as they are known. */
  sessionId: string | null
  agentClient: string | null
  /** ISO 8601, in UTC. */
  createdAt: string
  expiresAt: string
  /** What a person types to approve it. */
  command: string
}

const USED = 'has been approved already, and runs only once.'
const ASK_AGAIN = 'The agent can repeat its call to make a new one.'
const WHY_NOT = {
  edited: `is void: its file was edited or damaged. ${ASK_AGAIN}`,
  expired: `is void: it is over an hour old. ${ASK_AGAIN}`,
  changed: `is void: its code has changed since the agent asked. ${ASK_AGAIN}`,
  denied: 'has been denied.',
  running: USED,
  lost: USED,
  ran: USED,
  used: USED,
}

/** Oldest first. */
export async function listRequests(root: string): Promise<WaitingRequest[]> {
  const waiting = (await liveRequests(root)).filter(({ status }) => status === 'waiting')
  if (waiting.length === 0) return []
  const redactor = await redactorOfApprover(root)
  return waiting.map(({ request }) => describeRequest(root, request, redactor))
}

/** `typed` is an id, or the start of it or of its random part. Throws unless that request waits. */
export async function requireWaiting(root: string, typed: string): Promise<LiveRequest> {
  const filesIn = (checkout: string): RequestFile[] =>
    requestFiles(checkout).filter(({ id }) => typed !== '' && fitsTyped(id, typed))
  const files = filesIn(root)
  const standings = await Promise.all(files.map((file) => standingOf(root, file)))
  const waiting = standings.filter((each): each is LiveRequest => each.status === 'waiting')
  if (waiting.length === 1) return waiting[0]!
  if (waiting.length === 0 && standings.length > 0) throw notWaiting(standings.at(-1)!)
  const other = files.length === 0 && otherWorkTrees(root).find((tree) => filesIn(tree).length > 0)
  if (other) {
    throw new Failure(
      'INVALID_INPUT',
      `Request ${quote(typed)} was made in another work tree. Answer it there: ${visible(other)}`,
    )
  }
  const problem =
    waiting.length > 1
      ? `${quote(typed)} fits several requests. Give more of the id.`
      : `There is no request ${quote(typed)} in this checkout. A request is void after an hour.`
  throw new Failure('INVALID_INPUT', `${problem} "${LAUNCHER} approvals" lists those that wait.`)
}

/** Where this root is in each of them. Agents often work in one of their own. */
function otherWorkTrees(root: string): string[] {
  const prefix = askGit(root, ['rev-parse', '--show-prefix']) ?? ''
  const listed = askGit(root, ['worktree', 'list', '--porcelain']) ?? ''
  return [...listed.matchAll(/^worktree (.*)$/gm)].map(([, top]) => resolve(top!, prefix))
}

export function notWaiting(standing: Standing): Failure {
  const why = standing.status === 'void' ? standing.cause : standing.status
  return new Failure(
    'STALE',
    `Request ${standing.file.id} ${WHY_NOT[why === 'waiting' ? 'used' : why]}`,
  )
}

export function describeRequest(
  root: string,
  { id, actionId, inputs, sessionId, agentClient, createdAt }: StoredRequest,
  redactor: Redactor,
): WaitingRequest {
  const action = generatedActionsIfAny(root).find((each) => each.id === actionId)
  return {
    requestId: id,
    actionId,
    effect: action?.effect ?? 'write',
    environment: (action && environmentIn(action, inputs)) ?? null,
    inputs: redactor.json(inputs),
    sessionId,
    agentClient,
    createdAt,
    expiresAt: new Date(Date.parse(createdAt) + LIMITS.requestMs).toISOString(),
    command: approveCommand(id),
  }
}

/** Without `redact`, it has the patterns of the work tree, which an agent may have written. */
export async function redactorOfApprover(root: string, redact?: RedactConfig): Promise<Redactor> {
  const declared = declaredSecrets(root)
  return new Redactor(await secretValues(root, declared, process.env), redact ?? declared.redact)
}
