import { closeSync, fstatSync, openSync, readSync } from 'node:fs'
import { join } from 'node:path'
import type { Json } from '../../base/json.js'
import { unfinishedEscapeAt, withoutEscapes } from '../../base/terminal-text/escapes.js'
import { quote } from '../../base/text.js'
import { toAction } from '../../catalog/to-action.js'
import { Failure } from '../../define/failure.js'
import { checkInputs } from '../../run/admission/inputs.js'
import { dataFileOf } from '../../state/run-data.js'
import { logFileOf } from '../../state/run-log.js'

const PAGE_BYTES = 24_000

/** The built-in tool of the servers. No script may take its name. */
export const RUN_LOGS = toAction('run-logs', '', {
  description:
    'Read more of the log or the data of a run that you started, when its Result says truncated. ' +
    'Returns one page of text, and the offset of the next page or null.',
  effect: 'read',
  agentTool: true,
  inputs: {
    runId: { type: 'string', description: 'The runId of the Result', required: true },
    offset: { type: 'integer', description: 'Where to start, in bytes', default: 0, minimum: 0 },
    part: {
      type: 'choice',
      description: 'data is what went to dataFile',
      options: ['logs', 'data'],
      default: 'logs',
    },
  },
})

/** The files were redacted as they were written. */
export async function readRunLogs(
  root: string,
  args: unknown,
  ownRuns: ReadonlySet<string>,
): Promise<Json> {
  const inputs = await checkInputs(root, RUN_LOGS, { values: args })
  const { runId, offset, part } = inputs as { runId: string; offset: number; part: string }
  if (!ownRuns.has(runId)) {
    throw new Failure(
      'DENIED',
      `${quote(runId)} is not a run of this conversation. Give the runId of one of your own Results.`,
    )
  }
  const { bytes, totalBytes } = readPage(
    root,
    part === 'data' ? dataFileOf(runId) : logFileOf(runId),
    offset,
  )
  let length = bytes.length
  // JSON spends up to six bytes on one.
  while (Buffer.byteLength(JSON.stringify(bytes.toString('utf8', 0, length))) > PAGE_BYTES + 4000) {
    length >>= 1
  }
  // A page ends between characters, and outside escape codes.
  const isInside = (index: number): boolean => ((bytes[index] ?? 0) & 0xc0) === 0x80
  if (offset + length < totalBytes) {
    for (let back = 0; back === 0 || (back < 4 && isInside(length)); back++) length--
  }
  if (offset + length < totalBytes) {
    length = unfinishedEscapeAt(bytes.toString('latin1', 0, length)) || length
  }
  const text = plainLog(bytes.toString('utf8', 0, length))
  return { text, nextOffset: offset + length < totalBytes ? offset + length : null, totalBytes }
}

/**
 * A log already has the last state of each line, unless the output was binary. Nothing is drawn
 * here, where no redactor could mask what drawing joins.
 */
export function plainLog(text: string): string {
  const lines = withoutEscapes(text).split('\n')
  return lines.map((line) => line.split('\r').findLast((state) => state !== '') ?? '').join('\n')
}

export function readPage(
  root: string,
  file: string,
  offset: number,
): { bytes: Buffer; totalBytes: number } {
  let descriptor: number
  try {
    descriptor = openSync(join(root, file), 'r')
  } catch {
    throw new Failure(
      'UNAVAILABLE',
      `There is no ${file}: the Result already held all that there is.`,
    )
  }
  try {
    const buffer = Buffer.alloc(PAGE_BYTES)
    const length = readSync(descriptor, buffer, 0, PAGE_BYTES, offset)
    return { bytes: buffer.subarray(0, length), totalBytes: fstatSync(descriptor).size }
  } finally {
    closeSync(descriptor)
  }
}
