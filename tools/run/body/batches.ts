import { runningMs } from '../../base/clock.js'
import type { Json } from '../../base/json.js'
import type { Action } from '../../catalog/action.js'
import type { InputValues } from '../../define/inputs.js'
import { batchesOf, isTooLongFor } from '../../process/argument-limits.js'
import { Capture } from '../../process/capture.js'
import type { Printed, RawOutcome } from '../../process/protocol.js'
import { timedOut } from '../model/outcome.js'
import type { ProcessPlan } from './process-plan.js'
import { runProcess } from './run-process.js'

/**
 * Runs a body. A `command` whose staged lists are long runs once for each batch of them, one after
 * another and within one timeout. A batch that fails does not keep the others from running.
 */
export async function runInBatches(plan: ProcessPlan): Promise<RawOutcome> {
  const batches = inputsOfBatches(plan)
  if (batches.length === 1) return runProcess(plan)

  const { action, timeoutMs } = plan
  const deadline = runningMs() + timeoutMs
  const outcomes: RawOutcome[] = []
  for (const inputs of batches) {
    const left = timeoutMs && Math.max(1, deadline - runningMs())
    const outcome = await runProcess({ ...plan, inputs, timeoutMs: left })
    outcomes.push(outcome)
    const { error } = outcome
    if (!error || error.code === 'FAILED') continue
    const reason = error.code === 'TIMEOUT' ? timedOut(action.id, timeoutMs) : error
    return { ...outputOf(action, outcomes), exitCode: null, error: reason }
  }

  const failures = outcomes.filter(({ error }) => error)
  const { error, exitCode = 0 } = failures[0] ?? {}
  const count = `The staged files went in ${batches.length} batches, of which ${failures.length} failed.`
  return {
    ...outputOf(action, outcomes),
    exitCode,
    error: error && { ...error, message: `${error.message}\n${count}` },
  }
}

function inputsOfBatches({ action, inputs, stagedLists }: ProcessPlan): InputValues[] {
  const { exec, outputFormat } = action
  if (!exec || stagedLists.length === 0) return [inputs]
  const lists = stagedLists.map((name) => inputs[name] as string[])
  // Several JSON values cannot always be made one, so such a command is divided only if it must be.
  const prefersOneRun = outputFormat === 'json' && typeof exec !== 'string'
  if (prefersOneRun && !isTooLongFor(exec.join(' '), lists.flat())) return [inputs]
  return batchesOf(lists).map((batch) => ({
    ...inputs,
    ...Object.fromEntries(stagedLists.map((name, index) => [name, batch[index]!])),
  }))
}

function outputOf({ outputFormat }: Action, outcomes: RawOutcome[]): Pick<RawOutcome, 'printed'> {
  const parts = outcomes.flatMap(({ printed }) => printed ?? [])
  if (parts.length === 0) return {}
  const whole = new Capture()
  const texts = outputFormat === 'json' ? [joinJson(parts)] : parts.map(({ text }) => text)
  for (const text of texts) {
    const lacksLineEnd = outputFormat === 'lines' && /[^\n]$/.test(text.slice(-1))
    whole.add(Buffer.from(lacksLineEnd ? `${text}\n` : text))
  }
  return { printed: { text: whole.printed().text, cut: whole.cut || parts.some(({ cut }) => cut) } }
}

/** Lists are joined into one, and other values become its items. */
function joinJson(parts: Printed[]): string {
  try {
    return JSON.stringify(parts.flatMap(({ text }): unknown => JSON.parse(text.trim()) as Json))
  } catch {
    // What is not JSON is reported when the outcome is read.
    return parts.map(({ text }) => text || '(nothing)').join('\n')
  }
}
