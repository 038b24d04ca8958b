import type { Progress } from '../../define/context.js'
import type { ResultError } from '../../define/result.js'
import type { StepStatus } from '../../define/workflow.js'
import type { StreamName } from '../../process/tree.js'

/** Every step of a workflow is first announced as `waiting`, each after those that it needs. */
export interface StepEvent {
  type: 'step'
  status: StepStatus | 'waiting' | 'running'
  uses: string
  needs: readonly string[]
  durationMs?: number
  error?: ResultError
  logFile?: string | null
  /** It is about to take the terminal. */
  interactive?: boolean
  /** Why it was skipped, or why its failure does not count. */
  note?: string
}

/** Only for a host with a terminal. */
export type TerminalEvent =
  /** Written to /dev/tty, where that is neither stdout nor stderr. */
  | { type: 'screen'; chunk: Buffer }
  /** A process has begun or ceased to take what the person types. */
  | { type: 'keyboard'; isTaken: boolean }

/** What a surface hears of a call while it runs. All of it is redacted. */
export type RunEvent = (
  | { type: 'output'; stream: StreamName; chunk: Buffer }
  | { type: 'progress'; progress: Progress }
  | StepEvent
  | TerminalEvent
) & {
  /** The step that it comes from, after the steps around it. */
  path?: readonly string[]
}

/** While a promise that it returns for output is pending, no more of that stream is read. */
export type EventListener = (event: RunEvent) => void | Promise<void>
