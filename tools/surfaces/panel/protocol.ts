// What the panel's client and its two hosts say to each other. Types only: the browser imports it.
import type { StepEvent } from '../../api/events.js'
import type { Json } from '../../base/json.js'
import type { Action } from '../../catalog/action.js'
import type { Caller } from '../../define/caller.js'
import type { Progress } from '../../define/context.js'
import type { Result } from '../../define/result.js'
import type { Button } from '../../generate/emitters/panel.js'

export interface PanelCatalog {
  /** The name of the repository's folder. */
  repository: string
  /** As in panel.json, without what `when` hides. */
  groups: { name: string; buttons: Button[] }[]
  /** Scripts that do not load, each with its diagnostics. */
  broken: { id: string; source: string; diagnostics: string[] }[]
}

/** Form values as typed: text, except for a checkbox. An empty one is not given. */
export type FormValues = Record<string, string | boolean | string[]>

export interface StepView extends Omit<StepEvent, 'type'> {
  path: string[]
}

/** A run that this host has started. Times are milliseconds since the epoch. */
export interface RunView {
  /** Known from the start, unlike the runId. */
  key: string
  actionId: string
  values: FormValues
  /** The same run, as a command to copy. */
  command: string
  startedAt: number
  progress: Progress | null
  steps: StepView[]
  /** Waiting for `answer`. Never set inside Harness, which asks by itself. */
  approval: { id: string; question: string } | null
  /** The start and the end of the output so far, with its colour codes. */
  output: { head: string; omittedBytes: number; tail: string }
  /** The end of stderr alone. */
  stderr: string
  result: Result | null
  /** By input name, after `INVALID_INPUT`. */
  fieldErrors: Record<string, string>
}

export interface ServiceView {
  id: string
  state: string
  startedAt: number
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
  children: HistoryEntry[]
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
   * Answers at once for revision 0, and otherwise when something is newer or after 20 s.
   * `runs` holds the runs that changed, oldest first.
   */
  changes(request: { revision: number }): {
    revision: number
    catalogRevision: number
    runs: RunView[]
    services: ServiceView[]
  }
  run(request: { id: string; values: FormValues }): { key: string }
  stop(request: { key: string }): null
  answer(request: { key: string; approvalId: string; approve: boolean }): null
  stopService(request: { id: string }): null
  history(request: { actionId?: string; limit?: number }): HistoryEntry[]
  /** The start and the end of a log file. */
  logs(request: { runId: string }): RunView['output']
  guide(request: { id: string }): GuideView
  definition(request: { id: string }): Action & { origin: string }
}

export type Transport = <Method extends keyof PanelApi>(
  method: Method,
  ...request: Parameters<PanelApi[Method]>
) => Promise<ReturnType<PanelApi[Method]>>
