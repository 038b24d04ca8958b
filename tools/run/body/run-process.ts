import type { Action } from '../../catalog/action.js'
import { CANCELLED } from '../../define/failure.js'
import type { InputValues } from '../../define/inputs.js'
import { lastWord } from '../../process/node-child.js'
import type { Ending, Job, Snapshot } from '../../process/protocol.js'
import type { Exit, Tree } from '../../process/tree.js'
import type { RunOutput } from '../output/run-output.js'
import type { StartChild } from '../run-action.js'
import { stopWhenDue } from './stop.js'
import type { Setting } from './environment.js'
import type { SpareWorker } from '../model/spare-worker.js'
import { startCommand } from './start-command.js'
import { startScript } from './start-script.js'

const STDERR_TAIL = 8192

export interface Execution extends Setting {
  root: string
  action: Action
  snapshot: Snapshot | null
  inputs: InputValues
  secrets: Record<string, string>
  /** Wraps the command line in the sandboxes that apply. */
  confine: (argv: string[]) => string[]
  worker?: SpareWorker
  step?: Job['step']
  hook?: Job['hook']
  timeoutMs: number
  signal?: AbortSignal
  output: Pick<RunOutput, 'write' | 'progress'>
  runAction: StartChild
}

/** A body that has started. */
export interface Started {
  tree: Tree
  ending(exit: Exit, stderr: string): Ending | Promise<Ending>
}

/** Runs the body of an action. Unless it succeeds, none of its processes is left. */
export async function execute(execution: Execution): Promise<Ending> {
  const { action, timeoutMs, signal, output } = execution
  // The actions that a script calls stop with it.
  const finished = new AbortController()
  const started = action.exec
    ? startCommand(execution, action.exec)
    : startScript(execution, finished.signal)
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

  const ending = await started.ending(exit, stderr.toString())
  return reason ? { ...ending, exitCode: null, error: reason } : ending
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
