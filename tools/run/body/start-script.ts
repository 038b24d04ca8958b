import { join } from 'node:path'
import type { ResultError } from '../../define/result.js'
import { describeExit } from '../../process/describe-exit.js'
import { nodeArgv, sendTo } from '../../process/node-child.js'
import type { CallAnswer, Job, RawOutcome, WorkerMessage } from '../../process/protocol.js'
import { isOnlyPipes } from '../../process/wiring.js'
import { failed, failedOutcome } from '../model/outcome.js'
import type { ProcessPlan, Started } from './process-plan.js'
import { cannotStart, startTree } from './start-errors.js'

const REFUSED_SCRIPT_ENDS_MS = 1000

/** `finished` aborts when the script has ended, or is being stopped. */
export function startScript(plan: ProcessPlan, finished: AbortSignal): Started {
  const { root, action, snapshot, inputs, secrets, cwd, env, confine, output, connection } = plan
  const interactive = action.interactive ?? false
  // Node reads its own variables only as it starts.
  const steersNode = Object.keys(env).some(
    (name) => name.startsWith('NODE_') && name !== 'NODE_ENV' && env[name] !== process.env[name],
  )
  const tree =
    (steersNode || !isOnlyPipes(connection) ? undefined : plan.spareWorker?.take()) ??
    startTree({
      argv: confine(nodeArgv('worker')),
      cwd: root,
      env,
      messages: true,
      wiring: connection,
    })
  const calls: Promise<void>[] = []
  let reported: RawOutcome | undefined
  let refusal: ResultError | undefined
  let isUnanswered = false

  const answer = async ({
    ticket,
    id,
    inputs: given,
  }: WorkerMessage & { type: 'call' }): Promise<void> => {
    const { data, error, exitCode } = await plan.runAction({ id, inputs: given, signal: finished })
    sendTo(tree, { ticket, data, error, exitCode } satisfies CallAnswer)
  }
  const ask = async ({
    ticket,
    confirmation,
  }: WorkerMessage & { type: 'confirm' }): Promise<void> => {
    const error = await plan.confirm(confirmation, finished).then(
      () => null,
      (thrown: unknown) => failedOutcome(thrown).error,
    )
    sendTo(tree, { ticket, data: null, error, exitCode: null } satisfies CallAnswer)
    if (!error || finished.aborted) return void (isUnanswered ||= error !== null)
    refusal ??= error
    // The worker ends itself at once, unless the script keeps it from that.
    const timer = setTimeout(() => void tree.stop(), REFUSED_SCRIPT_ENDS_MS)
    finished.addEventListener('abort', () => clearTimeout(timer))
  }
  tree.child.on('message', (message: WorkerMessage) => {
    if (message.type === 'ended') reported = message.outcome
    else if (message.type === 'progress') output.progress(message.progress ?? {})
    else if (message.type === 'call') calls.push(answer(message))
    else if (message.type === 'confirm') calls.push(ask(message))
  })
  const file = join(root, action.source)
  sendTo(tree, {
    root,
    file,
    snapshot,
    inputs,
    secrets,
    interactive,
    asksOnTerminal: tree.keys && connection.stdin !== 'terminal',
    cwd,
    env,
    stagedLists: plan.stagedLists,
    step: plan.step,
    hook: plan.hook,
    hangsUp: connection.isLast,
  } satisfies Job)

  return {
    tree,
    isOver: new Promise((resolve) => {
      tree.child.on('message', ({ type }: WorkerMessage) => {
        if (type !== 'over') return
        tree.child.unref()
        tree.child.channel?.unref()
        resolve({ code: 0, signal: null })
      })
    }),
    async outcome(exit, stderr) {
      await Promise.all(calls)
      if (exit.error) return { error: cannotStart('node', exit.error) }
      if (refusal) return { error: refusal }
      if (reported && (reported.error || !exit.code)) return reported
      if (reported) {
        const reason = `${action.source} exited with code ${exit.code} after run() had returned.`
        return { ...reported, exitCode: exit.code, stderr, error: failed(reason) }
      }
      if (isUnanswered) {
        return { error: failed(`${action.source} exited while its question was open.`) }
      }
      // The script called process.exit, or crashed.
      if (exit.code === 0) return { exitCode: 0 }
      const reason = describeExit('', exit).replace('The command', () => action.source)
      return { exitCode: exit.code, stderr, error: failed(reason) }
    },
  }
}
