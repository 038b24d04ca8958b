import { appendFileSync } from 'node:fs'
import { writeArtifact } from '../../api/ci.js'
import { messageOf } from '../../base/errors.js'
import type { Json } from '../../base/json.js'
import type { Result } from '../../define/result.js'
import { code, fence } from '../../generate/markdown.js'
import { workflowCommand } from '../../github/workflow-commands.js'
import { duration } from '../cli/output.js'
import { readMatrix } from './event-inputs.js'

// GitHub takes 1 MB of outputs, counted as UTF-16, and 1 MiB of summary.
const LONGEST_OUTPUT = 400_000
const LONGEST_SHOWN = 50_000

/** The annotation, outputs, summary and artifact of a Result, which is redacted already. */
export function report(root: string, result: Result): void {
  const { error, actionId } = result
  if (error) annotate('error', error.message, `${actionId}: ${error.code}`)
  append('GITHUB_OUTPUT', outputsOf(result))
  addToSummary(summaryOf(result))
  try {
    writeArtifact(root, result, readMatrix(process.env) as Json)
  } catch (unwritten) {
    annotate('warning', `Cannot write the record of this job: ${messageOf(unwritten)}`)
  }
}

export function addToSummary(markdown: string): void {
  append('GITHUB_STEP_SUMMARY', markdown)
}

export function describeData({ data }: Pick<Result, 'data'>): string {
  if (data === null) return ''
  return cut(typeof data === 'string' ? data.trimEnd() : JSON.stringify(data, null, 2))
}

/** JSON has no raw line break, so no value can start another output. */
function outputsOf({ ok, runId, error, data }: Result): string {
  const json = JSON.stringify(data)
  const fits = json.length <= LONGEST_OUTPUT
  if (!fits) annotate('warning', 'The data is too large for an output. Write it to a file.')
  const outputs = {
    ok,
    'run-id': runId,
    'error-code': error?.code ?? '',
    data: fits ? json : 'null',
  }
  return Object.entries(outputs)
    .map(([name, value]) => `${name}=${value}\n`)
    .join('')
}

function summaryOf(result: Result): string {
  const { actionId, error, durationMs } = result
  const data = describeData(result)
  const blocks = [
    `### ${code(actionId)} ${error ? `failed (${code(error.code)})` : 'succeeded'} in ${duration(durationMs)}`,
    error && fence(cut(error.message)),
    data && fence(data, typeof result.data === 'string' ? '' : 'json'),
  ]
  return `\n${blocks.filter(Boolean).join('\n\n')}\n`
}

function cut(text: string): string {
  const left = text.length - LONGEST_SHOWN
  return left > 0 ? `${text.slice(0, LONGEST_SHOWN)}\n[and ${left} more characters]` : text
}

/** The action has run, so a file that cannot be written does not change how it went. */
function append(variable: string, text: string): void {
  const path = process.env[variable]
  try {
    if (path) appendFileSync(path, text)
  } catch (error) {
    annotate('warning', `Cannot write ${variable}: ${messageOf(error)}`)
  }
}

function annotate(level: 'error' | 'warning', message: string, title = 'ops'): void {
  process.stdout.write(workflowCommand(level, cut(message), { title }))
}
