// What the panel's client and its two hosts say to each other. Types only: the browser imports it.
import type { StepEvent } from '../../api/events.js'
import type { RunFilter } from '../../api/history.js'
import type { WaitingRequest } from '../../api/requests.js'
import type { Figures } from '../../api/stats.js'
import type { Json } from '../../base/json.js'
import type { Action } from '../../catalog/action.js'
import type { ApprovalRequest } from '../../define/approval.js'
import type { Caller } from '../../define/caller.js'
import type { Progress } from '../../define/context.js'
import type { Result } from '../../define/result.js'
import type { Button } from '../../generate/emitters/panel.js'

export type { Figures, WaitingRequest }

export interface PanelCatalog {
  /** The name of the repository's folder. */
  repository: string
  /** As in panel.json, without what `when` hides. */
  groups: { name: string; buttons: Button[] }[]
  /** Files with diagnostics, and the ids of the scripts that cannot run because of each. */
  broken: { id: string; source: string; diagnostics: string[]; affects: string[] }[]
  canRestart: boolean
  /** The input names that tell of a secret, such as `password`. */
  secretInputs: string[]
}

/** Form values as typed: text, except for a checkbox. */
export type FormValues = Record<string, string | boolean | string[]>

export interface RunRequest {
  id: string
  values: FormValues
  /** An empty text or list is given as that. Otherwise it is not given, and the default applies. */
  exact?: boolean
  /** The failed run of this workflow to go on from. */
  resume?: string
}

/** The start and the end of a text, with its colour codes. */
export interface Output {
  head: string
  omittedBytes: number
  tail: string
}

export interface StepView extends Omit<StepEvent, 'type'> {
  path: string[]
  /** Once it has ended, if it has a log. */
  runId?: string
}

export type QuestionView = Pick<ApprovalRequest, 'question' | 'details' | 'inputs'>

export interface ApprovalView extends QuestionView, Pick<ApprovalRequest, 'effect'> {
  id: string
  step: readonly string[]
}

/** An agent's request, as `ops approve` shows it. */
export interface ReviewView extends QuestionView {
  /** A yes holds only for the review with this hash. */
  hash: string
  /** Set where the panel was started in an agent's shell. */
  whyNoAnswer: string | null
}

/** A run that this host has started. Times are milliseconds since the epoch. */
export interface RunView {
  /** Known from the start, unlike the runId. */
  key: string
  kind: 'run' | 'restart' | 'request'
  actionId: string
  /** Masked. */
  values: FormValues
  /** The same run, as a command to copy. */
  command: string
  startedAt: number
  progress: Progress | null
  steps: StepView[]
  /** Waiting for `answer`. Never set inside Harness, which asks by itself. */
  approval: ApprovalView | null
  /** Those that are open or got a no, wherever they were asked. The run's own have no step. */
  questions: { step: readonly string[]; state: 'waiting' | 'declined' }[]
  output: Output
  /** The end of stderr alone. */
  stderr: string
  stderrOmittedBytes: number
  result: Result | null
  /** The result's `data` as a terminal would leave it, if that differs. */
  drawnData?: Json
  /** The ids, of its action and of its steps', whose `data` is what a command printed. */
  printsData: string[]
  /** By input name, after `INVALID_INPUT`. */
  fieldErrors: Record<string, string>
}

export interface ServiceView {
  id: string
  runId: string
  /** The action whose call started it, if that was not its own. */
  partOf: string | null
  state: string
  startedAt: number
  /** Redacted. */
  inputs: Json
  /** A URL, or a host and port. */
  address: string | null
}

export interface HistoryEntry {
  runId: string
  actionId: string
  caller: Caller
  user: string | null
  status: string
  errorCode: string | null
  startedAt: number
  durationMs: number | null
  /** Redacted. */
  inputs: Json
  parentRunId: string | null
  step: string | null
  approvedBy: string | null
  deniedBy: string | null
  /** Its question, or that of a step, got a no. */
  isDeclined: boolean
  /** The agent's request that it made, ran or denied. */
  requestId: string | null
  environment: string | null
  /** It asked to stop or restart a service, and did not run the action. */
  isAboutService: boolean
  /** Set for a run on GitHub, and empty until that has started. */
  remoteUrl: string | null
  children: HistoryEntry[]
  /** How many more it has. */
  earlierChildren: number
}

export interface HistoryQuery extends Omit<RunFilter, 'sessionId'> {
  /** The `next` of the page before. */
  cursor?: string
}

export interface HistoryPage {
  entries: HistoryEntry[]
  next: string | null
}

export interface FileRequest {
  runId: string
  kind: 'log' | 'data'
  offset: number
}

export interface FilePiece {
  base64: string
  /** The offset of the next piece. */
  next: number | null
}

export interface GuideView {
  /** Of the action and all that it reaches. */
  programs: { name: string; hint: string }[]
  examples: { description: string; inputs: Json; command: string }[]
  /** Rendered by the host, which lets none of the script's own HTML through. */
  notesHtml: string
}

/** Each method, with what it takes and gives. A refused request rejects with a message. */
export interface PanelApi {
  catalog(): PanelCatalog
  /**
   * Answers at once for revision 0 or `wait: false`, and otherwise when something is newer or after
   * 20 s. `runs` holds the runs that changed, oldest first, and `running` the keys of all that go.
   */
  changes(request: { revision: number; wait?: boolean }): {
    revision: number
    catalogRevision: number
    runs: RunView[]
    running: string[]
    services: ServiceView[]
    endedServices: ServiceView[]
    /** Oldest first. None inside Harness. */
    requests: WaitingRequest[]
  }
  run(request: RunRequest): { key: string }
  /** Goes on from a failed run of this panel, with its true values. */
  resume(request: { key: string }): { key: string }
  stop(request: { key: string }): null
  answer(request: { key: string; approvalId: string; approve: boolean }): null
  /** Without `runId`, every instance. */
  stopService(request: { id: string; runId?: string }): null
  restartService(request: { runId: string }): { key: string }
  dismissService(request: { runId: string }): null
  reviewRequest(request: { requestId: string }): ReviewView
  approveRequest(request: { requestId: string; hash: string }): { key: string }
  denyRequest(request: { requestId: string; reason?: string }): null
  history(request: { actionId?: string; limit?: number }): HistoryEntry[]
  historyPage(request: HistoryQuery): HistoryPage
  /** As `ops audit stats` has them. Null inside Harness. */
  figures(request: { actionId?: string }): Figures | null
  logs(request: { runId: string }): Output
  errorMessage(request: { runId: string }): string | null
  file(request: FileRequest): FilePiece
  guide(request: { id: string }): GuideView
  definition(request: { id: string }): Action & { origin: string }
}

export type Transport = <Method extends keyof PanelApi>(
  method: Method,
  ...request: Parameters<PanelApi[Method]>
) => Promise<ReturnType<PanelApi[Method]>>
