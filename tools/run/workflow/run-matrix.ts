import { uptimeMs } from '../../base/clock.js'
import { visible } from '../../base/visible.js'
import { matrixText, type Combination } from '../../catalog/matrix.js'
import type { Scope } from '../scope/scope.js'
import type { StepAtHand } from './decide.js'
import { endOfThrow, joinErrors, type StepEnd } from './step-end.js'
import { combinationKeys, type StepRecord } from './step-record.js'

const LONGEST_LABEL = 80
const MOST_MESSAGES = 5

/** Runs a step once for each combination. A failure lets the others finish. */
export async function runMatrix(
  { run, output, shared }: Scope,
  record: StepRecord,
  { name, step: { uses, needs } }: StepAtHand,
  combinations: Combination[],
  start: (index: number, path: string[]) => Promise<StepEnd>,
): Promise<StepEnd> {
  const startedAt = uptimeMs()
  const keys = combinationKeys(name, combinations)
  const labels = labelsOf(
    combinations.map((each) => shared.secrets.redactor.json(each) as Combination),
  )
  void output.forward({ type: 'step', path: [name], status: 'running', uses, needs })

  const ends = await Promise.all(
    labels.map(async (label, index) => {
      const event = { type: 'step', path: [name, label], uses, needs: [] } as const
      void output.forward({ ...event, status: 'waiting' })
      const key = keys[index]!
      const end = record.kept(name, key) ?? (await start(index, [name, label]).catch(endOfThrow))
      record.note(name, key, end)
      const { status, error, durationMs, logFile, note } = end
      void output.forward({ ...event, status, error, durationMs, logFile, note })
      return end
    }),
  )

  const data = ends.map((end, index) => ({
    matrix: combinations[index]!,
    status: end.status,
    data: end.data,
  }))
  const durationMs = Math.round(uptimeMs() - startedAt)
  if (run.signal?.aborted) return { status: 'cancelled', data, durationMs }
  const failures = ends.flatMap(({ error, exitCode }, index) =>
    error ? { error, exitCode, label: labels[index]! } : [],
  )
  if (failures.length === 0) {
    const note = ends.length === 0 ? 'its matrix is empty' : undefined
    return { status: 'succeeded', data, durationMs, note }
  }
  const message = [
    `${failures.length} of ${ends.length} runs failed: ${failures.map(({ label }) => label).join('; ')}`,
    ...failures.slice(0, MOST_MESSAGES).map(({ label, error }) => `[${label}] ${error.message}`),
  ].join('\n')
  const error = joinErrors(
    failures.map((each) => each.error),
    message,
  )
  return { status: 'failed', data, durationMs, error, exitCode: failures[0]?.exitCode }
}

/** Short, safe on a terminal, and distinct. */
function labelsOf(combinations: Combination[]): string[] {
  const taken = new Set<string>()
  return combinations.map((combination, index) => {
    const text = visible(Object.values(combination).map(matrixText).join(', '))
    const short = text.length > LONGEST_LABEL ? `...${text.slice(-LONGEST_LABEL)}` : text
    const label = short === '' || taken.has(short) ? `${short} #${index + 1}`.trim() : short
    taken.add(label)
    return label
  })
}
