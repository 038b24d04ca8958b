import type { ComponentChildren, VNode } from 'preact'
import { isRecord, type Json } from '../../../base/json.js'
import type { RunView } from '../protocol.js'
import { plainText } from './ansi.js'
import { Command } from './command.js'
import { Data } from './data.js'
import { asText } from './format.js'
import { Log } from './log.js'
import { StepGraph } from './step-graph.js'

const STEP_LABEL = /^\[[^\]]+\] /

export function RunBody({ run }: { run: RunView }): VNode {
  const { result, output, stderr, steps, command } = run
  const printed = output.head + output.tail
  const error = result?.error
  const showsStderr = Boolean(error) && stderr.trim() !== ''
  const data = dataToShow(run)
  const isRepeated =
    (showsStderr && printed.trim() === stderr.trim()) ||
    data.some(([, value]) => isParsedFrom(printed, value))
  return (
    <div class="run-body">
      {steps.length > 0 && <StepGraph steps={steps} />}
      {error && (
        <p class={error.code === 'CANCELLED' ? 'muted' : 'problem'}>
          <span class="code">{error.code}</span>{' '}
          {showsStderr ? withoutQuoted(error.message, stderr) : plainText(error.message)}
        </p>
      )}
      {showsStderr && (
        <Part title="stderr">
          <Log output={{ head: stderr, omittedBytes: 0, tail: '' }} />
        </Part>
      )}
      {data.map(([title, value]) => (
        <Part title={title}>
          <Data value={value} />
        </Part>
      ))}
      {printed !== '' && !isRepeated && (
        <Part title="Output">
          <Log output={output} isLive={!result} file={result?.logFile} />
        </Part>
      )}
      {result?.dataFile && (
        <p class="muted">
          The result is too large to show. It is in <code>{result.dataFile}</code>.
        </p>
      )}
      <Command command={command} />
    </div>
  )
}

/** Each value under a title. Text that the output already shows is left out. */
function dataToShow({ result, steps, output }: RunView): [string, Json][] {
  if (!result) return []
  const isWorkflow = steps.length > 0 && isRecord(result.data)
  const ofSteps = Object.entries(isWorkflow ? (result.data as Record<string, Json>) : {}).flatMap(
    ([name, step]): [string, Json][] =>
      isRecord(step) && 'status' in step ? [[`Result of ${name}`, step.data ?? null]] : [],
  )
  const all: [string, Json][] = ofSteps.length > 0 ? ofSteps : [['Result', result.data]]
  return all.filter(
    ([, value]) => value !== null && !(typeof value === 'string' && isPrinted(value, output)),
  )
}

function isPrinted(text: string, { head, omittedBytes, tail }: RunView['output']): boolean {
  const printed = plainText(head + tail).split('\n')
  const known = new Set(
    printed.flatMap((line) => [line.trim(), line.replace(STEP_LABEL, '').trim()]),
  )
  // If the middle of the output was left out, only its start can be compared.
  const lines = plainText(text).split('\n', omittedBytes > 0 ? 3 : undefined)
  return lines.every((line) => line.trim() === '' || known.has(line.trim()))
}

/** A failed command's message ends by quoting its stderr, which has a place of its own here. */
function withoutQuoted(message: string, stderr: string): string {
  const [first, ...rest] = plainText(message).split('\n')
  const shown = plainText(stderr)
  return [first, ...rest.filter((line) => !shown.includes(line.trim()))].join('\n')
}

/** Whether the output is no more than this value, as JSON or as lines. */
function isParsedFrom(printed: string, value: Json): boolean {
  if (Array.isArray(value) && value.map(asText).join('\n') === printed.trim()) return true
  try {
    return asText(JSON.parse(printed)) === asText(value)
  } catch {
    return false
  }
}

export function Part({ title, children }: { title: string; children: ComponentChildren }): VNode {
  return (
    <div class="part">
      <p class="caption">{title}</p>
      {children}
    </div>
  )
}
