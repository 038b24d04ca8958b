import { stripVTControlCharacters } from 'node:util'
import { CANCELLED, READER_CLOSED } from '../../define/failure.js'
import { reachMilestone } from '../../process/compile-cache/main.js'
import { BROKEN_PIPE, STDERR_TAIL, withLastLines } from '../../process/describe-exit.js'
import { lastWord } from '../../process/node-child.js'
import type { RawOutcome } from '../../process/protocol.js'
import type { Exit } from '../../process/tree.js'
import { leaveInterruptsTo } from './own-interrupts.js'
import type { ProcessPlan } from './process-plan.js'
import { startCommand } from './start-command.js'
import { startScript } from './start-script.js'
import { stopWhenDue } from './stop.js'

/** Runs the process of a body to its end. Unless it succeeds, all that it started is stopped. */
export async function runProcess(plan: ProcessPlan): Promise<RawOutcome> {
  const { action, output, connection, screen } = plan
  // The actions that a script calls stop with it.
  const finished = action.exec ? undefined : new AbortController()
  const started = finished ? startScript(plan, finished.signal) : startCommand(plan, action.exec!)
  const { tree } = started
  reachMilestone(action.exec ? 'command' : 'script')
  const carriesStderr = connection.stderr === 'stdout' ? 'stdout' : 'stderr'
  let stderr = Buffer.alloc(0)
  tree.onOutput((stream, chunk) => {
    if (stream === carriesStderr) {
      stderr = Buffer.concat([stderr, chunk.subarray(-STDERR_TAIL)]).subarray(-STDERR_TAIL)
    }
    return output.write(stream, chunk)
  })
  tree.onTerminalOutput = (chunk) => screen.write(chunk)
  if (tree.keys) tree.keys.onKeyboard = (isTaken) => screen.noteKeyboard(isTaken)

  const watch = stopWhenDue(tree, plan, finished)
  const takeBackInterrupts = connection.ownsInterrupts ? leaveInterruptsTo(tree) : undefined
  const exit = await Promise.race([lastWord(tree), started.isOver ?? []].flat())
  const interrupted = takeBackInterrupts?.(exit) ? CANCELLED : undefined
  const unread = connection.stdout === 'shared' && lostItsReader(exit) ? READER_CLOSED : undefined
  const reason = watch.end() ?? interrupted ?? unread
  if (exit.code !== 0 || action.service) void tree.stop()
  await tree.release()
  screen.end()

  const lastLines = stderr.toString()
  const outcome = await started.outcome(
    exit,
    connection.terminal ? stripVTControlCharacters(lastLines) : lastLines,
  )
  return reason ? { ...outcome, exitCode: null, error: reason } : withLastLines(outcome, plan.mask)
}

function lostItsReader({ code, signal }: Exit): boolean {
  return signal === 'SIGPIPE' || code === BROKEN_PIPE
}
