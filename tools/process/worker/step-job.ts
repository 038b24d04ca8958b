import type { Context } from '../../define/context.js'
import type { InputValues } from '../../define/inputs.js'
import type { StepDefinition } from '../../define/workflow.js'
import type { StepDecision, StepJob } from '../protocol.js'
import { plainConfirmation } from './confirmation.js'

/** Calls the function of a workflow's step that ops has asked for. */
export async function doStepJob(
  step: StepDefinition | undefined,
  { task, steps, matrix = {}, combinations = [] }: StepJob,
  context: Context<InputValues>,
): Promise<unknown> {
  if (task === 'run') return step?.run?.({ ...context, steps, matrix })
  const given = { inputs: context.inputs, steps, hook: context.hook }
  if (task === 'matrix') return typeof step?.matrix === 'function' ? step.matrix(given) : null

  const decisions: StepDecision[] = []
  for (const each of combinations) {
    const forOne = { ...given, matrix: each }
    if (typeof step?.if === 'function' && !(await step.if(forOne))) decisions.push({ if: false })
    else {
      decisions.push({
        with: typeof step?.with === 'function' ? await step.with(forOne) : step?.with,
        confirm:
          typeof step?.confirm === 'function'
            ? plainConfirmation(await step.confirm(forOne))
            : step?.confirm,
      })
    }
  }
  return decisions
}
