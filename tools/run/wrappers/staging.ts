import { messageOf } from '../../base/errors.js'
import { visible } from '../../base/visible.js'
import type { Action } from '../../catalog/action.js'
import type { Result } from '../../define/result.js'
import { failed } from '../body/start-errors.js'
import type { Run, Trace } from '../model/run.js'

const HOOKS_THAT_JUDGE_THE_INDEX = ['pre-commit', 'pre-merge-commit']

/** Around a call that checks a commit: whatever it hides comes back, however it ends. */
export async function onWhatIsStaged(
  trace: Trace,
  run: Run,
  start: () => Promise<Result>,
): Promise<Result> {
  const judgesTheIndex = HOOKS_THAT_JUDGE_THE_INDEX.includes(trace.call.hook?.name ?? '')
  if (!judgesTheIndex && !trace.graph.reach(trace.action).some(usesTheIndex)) return start()

  let notes = ''
  const note = (...lines: string[]): void => {
    const text = trace.redactor.text(`ops: ${lines.map(visible).join('\n')}\n`)
    notes += text
    void run.emit({ type: 'output', stream: 'stderr', chunk: Buffer.from(text) })
  }
  const { Staging } = await import('../staged/staging.js')
  const staging = (trace.staging = await Staging.open(trace, run.runId, note))
  let result: Result | undefined
  let trouble: string | undefined
  try {
    result = await start()
  } finally {
    await staging.finish(result?.ok ?? false).catch((error: unknown) => {
      trouble = messageOf(error)
      note(trouble)
    })
  }
  const error = result.error ?? (trouble ? failed(trace.redactor.text(trouble)) : null)
  return { ...result, ok: !error, error, logs: result.logs + notes }
}

function usesTheIndex({ steps = {} }: Action): boolean {
  return Object.values(steps).some(({ staged, fix }) => staged ?? fix)
}
