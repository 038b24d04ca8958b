// Questions that are asked once a call has begun.
import { hashOf } from '../../base/hash.js'
import { inputsWithin } from '../../catalog/environments.js'
import { asksInRun } from '../../catalog/graph.js'
import type { Answer, ApprovalRequest, Approver } from '../../define/approval.js'
import { inRunQuestionFor } from '../../policy/approval.js'
import { foreseeRuns, type ForeseenRun } from '../../policy/foreseen-runs.js'
import type { RecordedAnswer } from '../../state/audit/record.js'
import type { AdmittedCall } from '../model/call.js'
import type { RunClock } from '../model/run-clock.js'
import type { RunOutput } from '../output/run-output.js'
import { withDefaults } from './questions.js'

const LONGEST_RECORDED_QUESTION = 1000

/** The run that waits for the answer. */
export interface Midway {
  clock: RunClock
  output: Pick<RunOutput, 'keep'>
  /** Those of the run that the question is about. */
  answers: RecordedAnswer[]
}

/** The first run of a call that is known to want a person while it runs. */
export function askerInRun({
  root,
  graph,
  action,
  inputs,
}: Pick<AdmittedCall, 'root' | 'graph' | 'action' | 'inputs'>):
  Pick<ForeseenRun, 'action' | 'environment'> | undefined {
  if (!graph.actions.some(asksInRun)) return undefined
  const [, ...reached] = graph.reach(action)
  const runs: Omit<ForeseenRun, 'isCertain' | 'asksLater'>[] = [
    ...foreseeRuns(graph, action.id, inputs),
    ...reached.map((each) => ({ action: each })),
  ]
  return runs.find((run) => {
    const known = run.inputs
      ? withDefaults(run.action, run.inputs)
      : inputsWithin(run.environment, run.action, {})
    return inRunQuestionFor(root, run.action, known) !== undefined
  })
}

/** The log holds the details and the answer at once, since a run that is killed has no end record. */
export async function askAndRecord(
  { clock, output, answers }: Midway,
  approve: Approver | undefined,
  request: ApprovalRequest,
  isInRun: boolean,
): Promise<Answer | undefined> {
  const { details, signal } = request
  const answer = await clock.standStill(() => approve?.(request))
  if (!isInRun && details === undefined) return answer

  const question = request.question.split('\n').at(-1)!.slice(0, LONGEST_RECORDED_QUESTION)
  const approvedBy = typeof answer === 'object' && !signal?.aborted ? answer.by : null
  const detailsHash = details === undefined ? null : hashOf(details)
  answers.push({ question, detailsHash, approvedBy, time: new Date().toISOString() })
  if (details !== undefined) output.keep(`ops: the details of the next question:\n${details}`)
  output.keep(`ops: ${question} ${approvedBy ? `Approved by ${approvedBy}.` : 'Not approved.'}`)
  return answer
}
