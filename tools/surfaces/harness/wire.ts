// What the plugin and its script in the browser agree on.

/** dsh 0.1.0 gives a plugin a channel of its own, with a method after it. */
export const CHANNEL = '/ops'
/** dsh 0.1.5 gives it exact paths under its own channel, behind its login. */
export const SHARED_CHANNEL = '/api'
export const SHARED_ENDPOINT = 'ops/tab'

/** Changes nothing. The browser finds the channel with it. */
export const PING = 'ping'
/** Stops the run of one `/ops` row. */
export const STOP_COMMAND = 'stopCommand'
/** Whether the run of a row goes on. A row that dsh left unfinished stays so in the conversation. */
export const IS_RUNNING = 'isRunning'

export const COMMAND_NAME = 'ops'
/** Follows `/ops` in the row that takes over a run whose page has gone. */
export const CONTINUED = '(continued)'

/** The label of the yes in our questions. */
export const RUN = 'Run'

export interface TabRequest {
  sessionId: string
  /** On the shared channel. */
  method?: string
  request?: unknown
}

/** A refusal travels as a value: Harness passes on only error codes of its own. */
export type TabReply = { value: unknown } | { message: string }
