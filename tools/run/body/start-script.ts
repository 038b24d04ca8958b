import { join } from 'node:path'
import { describeExit } from '../../process/describe-exit.js'
import { nodeArgv, sendTo } from '../../process/node-child.js'
import type { CallAnswer, Ending, Job, WorkerMessage } from '../../process/protocol.js'
import type { Execution, Started } from './run-process.js'
import { cannotStart, failed, startTree } from './start-errors.js'

/** `finished` aborts when the script has ended, or is being stopped. */
export function startScript(execution: Execution, finished: AbortSignal): Started {
  const { root, action, snapshot, inputs, secrets, cwd, env, confine, output } = execution
  const interactive = action.interactive ?? false
  // Node reads its own variables only as it starts.
  const steersNode = Object.keys(env).some(
    (name) => name.startsWith('NODE_') && name !== 'NODE_ENV' && env[name] !== process.env[name],
  )
  const tree =
    (steersNode ? undefined : execution.worker?.take()) ??
    startTree({
      argv: confine(nodeArgv('worker')),
      cwd: root,
      env,
      messages: true,
      interactive,
    })
  const calls: Promise<void>[] = []
  let reported: Ending | undefined

  const answer = async ({
    ticket,
    id,
    inputs: given,
  }: WorkerMessage & { type: 'call' }): Promise<void> => {
    const { data, error } = await execution.runAction({ id, inputs: given, signal: finished })
    sendTo(tree, { ticket, data, error } satisfies CallAnswer)
  }
  tree.child.on('message', (message: WorkerMessage) => {
    if (message.type === 'ended') reported = message.ending
    else if (message.type === 'progress') output.progress(message.progress ?? {})
    else if (message.type === 'call') calls.push(answer(message))
  })
  const file = join(root, action.source)
  sendTo(tree, {
    root,
    file,
    snapshot,
    inputs,
    secrets,
    interactive,
    cwd,
    env,
    step: execution.step,
    hook: execution.hook,
  } satisfies Job)

  return {
    tree,
    async ending(exit, stderr) {
      await Promise.all(calls)
      if (exit.error) return { error: cannotStart('node', exit.error) }
      if (reported) return reported
      // The script called process.exit, or crashed.
      if (exit.code === 0) return { exitCode: 0 }
      const reason = describeExit('', exit, stderr).replace('The command', () => action.source)
      return { exitCode: exit.code, error: failed(reason) }
    },
  }
}
