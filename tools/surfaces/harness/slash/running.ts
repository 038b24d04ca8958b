import { processWide } from '../plugin/process-wide.js'

export interface RunningCommand {
  sessionId: string
  /** The rows of the conversation that stand for it. */
  commandIds: unknown[]
  stop(): void
}

export const runningCommands = processWide('commands.v1', new Set<RunningCommand>())

/** Stops the run of one row, or all of the conversation's. Returns how many. */
export function stopCommands(sessionId: string, commandId?: unknown): number {
  const chosen = [...runningCommands].filter(
    (running) =>
      running.sessionId === sessionId &&
      (commandId === undefined || running.commandIds.includes(commandId)),
  )
  for (const running of chosen) running.stop()
  return chosen.length
}

export function isRunning(sessionId: unknown, commandId: unknown): boolean {
  return [...runningCommands].some(
    (running) => running.sessionId === sessionId && running.commandIds.includes(commandId),
  )
}
