import { CANCELLED } from '../../define/failure.js'
import { lastWord } from '../../process/node-child.js'
import type { RawOutcome } from '../../process/protocol.js'
import type { ProcessPlan } from './process-plan.js'
import { startCommand } from './start-command.js'
import { startScript } from './start-script.js'
import { stopWhenDue } from './stop.js'

const STDERR_TAIL = 8192

/** Runs the process of a body to its end. Unless it succeeds, all that it started is stopped. */
export async function runProcess(plan: ProcessPlan): Promise<RawOutcome> {
  const { action, timeoutMs, signal, output } = plan
  // The actions that a script calls stop with it.
  const finished = new AbortController()
  const started = action.exec ? startCommand(plan, action.exec) : startScript(plan, finished.signal)
  const { tree } = started
  let stderr = Buffer.alloc(0)
  tree.onOutput((stream, chunk) => {
    if (stream === 'stderr') {
      stderr = Buffer.concat([stderr, chunk.subarray(-STDERR_TAIL)]).subarray(-STDERR_TAIL)
    }
    return output.write(stream, chunk)
  })

  const watch = stopWhenDue(tree, action.id, timeoutMs, signal, finished)
  const takeBackCtrlC = action.interactive ? leaveCtrlCToTheAction() : undefined
  const exit = await lastWord(tree)
  const stopReason = takeBackCtrlC?.() && exit.code !== 0 ? CANCELLED : undefined
  const reason = watch.end() ?? stopReason
  if (exit.code !== 0 || action.service) void tree.stop()
  await tree.release()

  const outcome = await started.outcome(exit, stderr.toString())
  return reason ? { ...outcome, exitCode: null, error: reason } : outcome
}

/**
 * The terminal sends Ctrl-C to an interactive action itself, which may go on, as a database shell
 * does. The function that this returns undoes it, and says whether there was one.
 */
function leaveCtrlCToTheAction(): () => boolean {
  const listeners = process.listeners('SIGINT')
  let pressed = false
  const note = (): void => void (pressed = true)
  process.on('SIGINT', note)
  for (const listener of listeners) process.off('SIGINT', listener)
  return () => {
    for (const listener of listeners) process.on('SIGINT', listener)
    process.off('SIGINT', note)
    return pressed
  }
}
