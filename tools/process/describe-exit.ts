import { constants } from 'node:os'
import type { Result } from '../define/result.js'
import type { FailedPart } from './bash/pipe-watch.js'
import type { RawOutcome } from './protocol.js'
import type { Exit } from './tree.js'

/** How much of a failed command's stderr is masked. Several times the largest private key. */
export const STDERR_TAIL = 32 * 1024
/** The status that a shell gives a command whose reader has closed. */
export const BROKEN_PIPE = 141
const STDERR_LINES = 10
const LONGEST_TEXT = 2000
const LONGEST_COMMAND = 200

/** Why a command failed. `withLastLines` adds the end of its stderr. */
export function describeExit(
  command: string,
  { code, signal }: Exit,
  failedParts: FailedPart[] = [],
): string {
  const how = signal ? `was ended by ${signal}` : `exited with code ${code}`
  return `${failedParts.map(describePart).join(', and ') || `${showCommand(command)} ${how}`}.`
}

/** Masks before it cuts, since the end of a private key is not recognised without its start. */
export function withLastLines(
  { stderr = '', ...outcome }: RawOutcome,
  mask: (text: string) => string,
): RawOutcome {
  const { error } = outcome
  const masked = error ? withoutOverwritten(mask(stderr)).trimEnd() : ''
  const lines = masked.slice(-LONGEST_TEXT).split('\n')
  const whole = masked.length > LONGEST_TEXT ? lines.slice(1) : lines
  const tail = whole.slice(-STDERR_LINES).join('\n')
  if (!error || !tail) return outcome
  return {
    ...outcome,
    error: { ...error, message: `${error.message.replace(/\.$/, '')}:\n${tail}` },
  }
}

/** Of a line that was drawn several times, as a progress bar is, only the last drawing. */
export function withoutOverwritten(text: string): string {
  const lines = text.split('\n')
  return lines.map((line) => line.split('\r').findLast(Boolean) ?? '').join('\n')
}

export function showCommand(command: string): string {
  const oneLine = command.trim().replace(/\s*\n\s*/g, ' ')
  return oneLine && oneLine.length <= LONGEST_COMMAND ? `\`${oneLine}\`` : 'The command'
}

function describePart({ command, position, code, lostItsReader }: FailedPart): string {
  const hint = lostItsReader
    ? ' after its reader closed (to allow that, write { part || true; })'
    : ''
  return `${showCommand(command)}, part ${position} of a pipe, exited with code ${code}${hint}`
}

/**
 * What a shell would have in `$?` after the command that failed a run. A Result has no field for a
 * signal, so that is read back from the words of `describeExit`.
 */
export function statusOfCommand({ error, exitCode }: Result): number | null {
  if (error?.code !== 'FAILED') return null
  const signal = / was ended by (SIG[A-Z\d]+)/.exec(error.message)?.[1] as
    NodeJS.Signals | undefined
  return exitCode ?? (signal ? 128 + constants.signals[signal] : null)
}
