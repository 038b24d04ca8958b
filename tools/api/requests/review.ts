// What a person sees before a request runs. No script and no config is loaded for it.
import { hashOf } from '../../base/hash.js'
import { visible } from '../../base/visible.js'
import type { Action } from '../../catalog/action.js'
import { commandFilesOf } from '../../catalog/command-files.js'
import { parseGeneratedCatalog } from '../../catalog/generated-catalog.js'
import { Graph } from '../../catalog/graph.js'
import { ACTIONS_FILE, CONFIG_FILE } from '../../catalog/paths.js'
import type { ApprovalRequest } from '../../define/approval.js'
import type { RedactConfig } from '../../define/config.js'
import { Failure } from '../../define/failure.js'
import { LIMITS } from '../../define/limits.js'
import { approvalText, maskedCode } from '../../policy/approval.js'
import { readReachedCode, type ReachedCode } from '../../policy/reached-code.js'
import type { Redactor } from '../../policy/redaction/redactor.js'
import { askGit } from '../../process/git.js'
import {
  codeChanges,
  filesAt,
  reviewedBase,
  type CodeChange,
  type ReviewedBase,
} from '../../review/code-changes.js'
import { askerInRun } from '../../run/admission/in-run.js'
import { questionsUpFront } from '../../run/admission/questions.js'
import type { LiveRequest } from '../../run/requests/standing.js'
import {
  describeRequest,
  notWaiting,
  redactorOfApprover,
  requireWaiting,
  type WaitingRequest,
} from './find.js'
import { changeLines, definitionLines, longInputLines, summaryOf } from './review-text.js'
import { dotenvFilesOf, namesSetIn, settingsOf } from './settings.js'

/** `details` and `question` hold all the rest as text. Whatever else is drawn, show both whole. */
export interface RequestReview extends ApprovalRequest {
  details: string
  request: WaitingRequest
  /** What the code is compared with. Null where nothing is committed, so that all of it is new. */
  base: ReviewedBase | null
  /** Each file that the call reaches, from the root. */
  files: string[]
  /** Redacted, with control characters spelled out. */
  changes: CodeChange[]
  /** Of `details` and `question`. The audit log has it as `shownHash`. */
  hash: string
}

export interface Reviewed {
  review: RequestReview
  code: ReachedCode
  dotenv: Map<string, string>
}

/** Throws unless the request waits. */
export async function reviewRequest(root: string, id: string): Promise<RequestReview> {
  return (await reviewOf(root, await requireWaiting(root, id))).review
}

export async function reviewOf(root: string, { file, request }: LiveRequest): Promise<Reviewed> {
  const code = readReachedCode(root, request.actionId)
  const { config, actions, files } = code
  const [action] = actions
  if (!action || code.hash !== request.codeHash) {
    throw notWaiting({ status: 'void', cause: 'changed', file })
  }
  const base = reviewedBase(root)
  // A pattern that is not in the base could hide the very change that brings it.
  const redactor = await redactorOfApprover(root, patternsAt(root, base))
  const former = base ? commandFilesOf(root, actions, config, filesAt(root, base)) : []
  const paths = [...new Set([CONFIG_FILE, ...former, ...files.keys()])].sort()
  const compared = new Map(paths.map((path) => [path, files.get(path)]))
  const changes = shownChanges(codeChanges(root, base, compared), redactor)

  const dotenv = dotenvFilesOf(root, code, request.inputs)

  const waiting = describeRequest(root, request, redactor)
  const details = [
    ...definitionLines(actions, settingsOf(code, request.inputs), redactor),
    ...changes.flatMap(changeLines),
    ...longInputLines(waiting.inputs),
  ].join('\n')
  const question = approvalText(
    action,
    waiting.inputs,
    [
      ...summaryOf(waiting, base, files.size, changes, unreviewedNames(root, base, dotenv)),
      ...questionsOf(root, actions, request.inputs).map((text) => redactor.text(text)),
    ],
    waiting.environment ?? undefined,
  )
  const review = {
    actionId: action.id,
    effect: action.effect,
    inputs: waiting.inputs,
    environment: waiting.environment ?? undefined,
    question,
    details,
    request: waiting,
    base,
    files: [...files.keys()],
    changes,
    hash: hashOf(shownText({ details, question })),
  }
  return { review, code, dotenv }
}

export function shownText({
  details,
  question,
}: Pick<RequestReview, 'details' | 'question'>): string {
  return `${details}\n\n${question}\n`
}

/** Nothing is left out, so what is too long to read is refused. */
function shownChanges(changes: CodeChange[], redactor: Redactor): CodeChange[] {
  const texts = changes.map(({ lines }) => lines.join('\n'))
  if (texts.reduce((sum, text) => sum + text.length, 0) > LIMITS.requestDiffBytes) {
    throw new Failure(
      'LIMIT_EXCEEDED',
      'The code of this request has over 1 MB of changes, the limit for a review. ' +
        'Merge them first, or narrow "sources".',
    )
  }
  return changes.map(({ path, status, lines }) => ({
    path: visible(path),
    status,
    lines: maskedCode(lines, redactor),
  }))
}

function unreviewedNames(
  root: string,
  base: ReviewedBase | null,
  dotenv: Map<string, string>,
): Map<string, string[]> {
  const files = new Map([...dotenv].map(([path, text]) => [path, Buffer.from(text)]))
  const named = codeChanges(root, base, files).map(
    ({ path }) => [path, namesSetIn(dotenv.get(path)!)] as const,
  )
  return new Map(named.filter(([, names]) => names.length > 0))
}

function questionsOf(
  root: string,
  actions: Action[],
  inputs: LiveRequest['request']['inputs'],
): string[] {
  const graph = new Graph(actions)
  const call = { root, graph, action: actions[0]!, inputs }
  const asker = askerInRun(call)?.action.id
  return [
    ...(asker ? [`${asker} asks again while it runs.`] : []),
    ...questionsUpFront(call).map(({ text }) => text),
  ]
}

function patternsAt(root: string, base: ReviewedBase | null): RedactConfig {
  try {
    const text = base && askGit(root, ['cat-file', 'blob', `${base.commit}:./${ACTIONS_FILE}`])
    return parseGeneratedCatalog(JSON.parse(text ?? '')).config.redact ?? {}
  } catch {
    return {}
  }
}
