// Turns what `run` returned or threw into the RawOutcome that the worker reports.
import { relative } from 'node:path'
import { inspect } from 'node:util'
import type { ProcessOutput } from 'zx/core'
import { messageOf } from '../../base/errors.js'
import type { Json } from '../../base/json.js'
import { Failure } from '../../define/failure.js'
import { LIMITS } from '../../define/limits.js'
import type { OpsError } from '../../define/ops-error.js'
import { describeExit, showCommand, STDERR_TAIL } from '../describe-exit.js'
import type { RawOutcome } from '../protocol.js'
import { userPosition } from '../stack.js'
import { withoutMarks } from './bind-values.js'
import { CallError } from './call-error.js'
import { originOf, zx } from './shell.js'
import { firstFailure, type Commands } from './zx-failures.js'

/** Waits for `run`, and for what it has left behind: a failed command, or `process.exitCode`. */
export async function outcomeOfRun(
  run: () => unknown,
  commands: Commands,
  root: string,
  warn: (line: string) => void,
): Promise<RawOutcome> {
  const finish = async (): Promise<unknown> => {
    const value = await run()
    // A question that lacks its await still needs its yes.
    await commands.gate.opened()
    for (const { cmd } of await commands.leftRunning()) {
      const shown = showCommand(typeof cmd === 'string' ? withoutMarks(cmd) : '')
      warn(
        `ops: warning: ${shown} still runs after run() returned, so its failure would go unseen. It may lack an await.\n`,
      )
    }
    return value
  }
  try {
    const ends = [commands.gate.refused, commands.lostFailure, finish()]
    const outcome = outcomeOfReturn(await Promise.race(ends), root)
    const exitCode = Number(process.exitCode ?? 0)
    if (outcome.error || exitCode === 0) return outcome
    const message = `The script set process.exitCode to ${exitCode}.`
    return { ...outcome, exitCode, error: { code: 'FAILED', message, retryable: false } }
  } catch (error) {
    return outcomeOfThrow(error, root)
  }
}

export function outcomeOfReturn(value: unknown, root: string): RawOutcome {
  return value instanceof zx.ProcessOutput ? outcomeOfCommand(value, root) : { data: toJson(value) }
}

export function outcomeOfThrow(error: unknown, root: string): RawOutcome {
  if (error instanceof zx.ProcessOutput) return outcomeOfCommand(error, root)
  if (isOpsError(error)) {
    const { message, retryable } = error
    const { code = 'FAILED', exitCode } = error instanceof CallError ? error : {}
    const data = toJsonOrNull(error.data)
    return { error: { code, message, retryable }, data, exitCode, deliberate: true }
  }
  const isError = error instanceof Error
  const reason = isError || typeof error === 'string' ? messageOf(error) : inspect(error)
  const message = `${placeOf(isError ? error.stack : '', root)}${reason}`
  if (error instanceof Failure) return { error: { ...error.toResultError(), message } }
  return { error: { code: 'FAILED', message, retryable: false } }
}

function outcomeOfCommand(output: ProcessOutput, root: string): RawOutcome {
  const origin = originOf(firstFailure(output))
  if (output.cause instanceof Error) {
    // The command never started. The cause's stack may have no frame of the script, so it gets the
    // stack of the `$` call.
    output.cause.stack = origin?.call.stack ?? output.cause.stack
    return outcomeOfThrow(output.cause, root)
  }
  const printed = originOf(output)?.stores.stdout.capture.printed()
  if (output.ok) return { printed, exitCode: 0 }

  const command = withoutMarks(origin?.command ?? '')
  const stderr = origin?.stores.stderr.capture.printed().text.slice(-STDERR_TAIL)
  const { exitCode, signal } = output
  const place = placeOf(origin?.call.stack, root)
  const message = place + describeExit(command, { code: exitCode, signal }, origin?.failedParts)
  return { printed, exitCode, stderr, error: { code: 'FAILED', message, retryable: false } }
}

/**
 * Checks the error's name, not its class, since a script may import a second copy of the package.
 */
export function isOpsError(error: unknown): error is OpsError {
  return error instanceof Error && error.name === 'OpsError'
}

function placeOf(stack: string | undefined, root: string): string {
  const position = userPosition(stack)
  return position ? `${relative(root, position.file)}:${position.line}:${position.column} ` : ''
}

function toJson(value: unknown): Json {
  let text: string | undefined
  try {
    text = JSON.stringify(value, refuseLosses)
  } catch (error) {
    if (error instanceof Failure) throw error
    const reason = messageOf(error).split('\n')[0]
    throw new Failure(
      'BAD_OUTPUT',
      `What run() returned is not JSON: ${reason}. Return plain data.`,
    )
  }
  if (text === undefined) return null
  if (Buffer.byteLength(text) > LIMITS.dataBytes) {
    const fix = 'Write it to a file, and return the path.'
    throw new Failure('LIMIT_EXCEEDED', `What run() returned is over 10 MB. ${fix}`)
  }
  return JSON.parse(text) as Json
}

/** Refuses the values that JSON.stringify would silently turn into `{}`. */
function refuseLosses(_: string, value: unknown): unknown {
  if (value instanceof zx.ProcessOutput) return value.stdout
  if (value instanceof Map || value instanceof Set || value instanceof Promise) {
    throw new Error(`it holds a ${value.constructor.name}`)
  }
  return value
}

function toJsonOrNull(value: unknown): Json {
  try {
    return toJson(value)
  } catch {
    return null // Reporting the error matters more than its data.
  }
}
