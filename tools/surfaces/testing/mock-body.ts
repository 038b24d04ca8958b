import { format } from 'node:util'
import { commandLine, outcomeOfExit, undeclaredCall, type MockConfirm } from '../../api/mock-run.js'
import type { Action } from '../../catalog/action.js'
import { idFromTyped } from '../../catalog/names.js'
import type { Context } from '../../define/context.js'
import type { InputValues } from '../../define/inputs.js'
import { shellWord } from '../../generate/shell.js'
import { Capture } from '../../process/capture.js'
import type { Job, RawOutcome } from '../../process/protocol.js'
import { CallError } from '../../process/worker/call-error.js'
import { plainConfirmation } from '../../process/worker/confirmation.js'
import { outcomeOfRun } from '../../process/worker/raw-outcome.js'
import { zx } from '../../process/worker/shell.js'
import { Commands } from '../../process/worker/zx-failures.js'
import { catchingExit } from './mock-exit.js'
import { withMockShell } from './mock-shell.js'
import type { Mocks } from './mocks.js'

export interface Script {
  run(context: Context<InputValues>): unknown
}

export interface MockJob extends Pick<Job, 'root' | 'inputs' | 'secrets' | 'hook' | 'cwd' | 'env'> {
  action: Action
  mocks: Mocks
  confirm: MockConfirm
}

/** Calls the script's `run` as the worker would, but in this process. */
export async function mockScript(script: Script, job: MockJob): Promise<RawOutcome> {
  const { action, mocks, root, inputs, secrets, hook, cwd, env } = job
  const commands = new Commands()
  const context: Context<InputValues> = {
    inputs,
    secrets,
    root,
    hook,
    $: zx.$,
    signal: new AbortController().signal,
    log: (...values) => void (mocks.logs += `${format(...values)}\n`),
    progress: () => {},
    github: () => mocks.github(),
    confirm: (given) =>
      commands.gate.ask(() =>
        job.confirm(plainConfirmation(given ?? {}), (asked) => mocks.answerQuestion(asked)),
      ),
    runAction: async (id: string, given: object = {}) => {
      if (commands.gate.isClosed) await commands.gate.opened()
      if (action.calls?.includes(idFromTyped(id))) return mocks.answerAction(id, given)
      throw new CallError(undeclaredCall(action.id, id).toResultError(), null)
    },
  }
  return catchingExit((guard) =>
    outcomeOfRun(
      () => guard(() => withMockShell(mocks, { cwd, env, commands }, () => script.run(context))),
      commands,
      root,
      (line) => (mocks.logs += line),
    ),
  )
}

export function mockCommand(exec: NonNullable<Action['exec']>, job: MockJob): RawOutcome {
  const { action, mocks, inputs, hook, cwd } = job
  const { argv, env } = commandLine(action, exec, inputs, job.env, hook)
  const command = typeof exec === 'string' ? exec.trim() : argv.map(shellWord).join(' ')
  const reply = mocks.answerCommand({ command, cwd, env, stdin: hook?.stdin ?? '' })
  mocks.logs += reply.stdout + reply.stderr
  const stdout = new Capture()
  stdout.add(Buffer.from(reply.stdout))
  return outcomeOfExit(
    action,
    command,
    { code: reply.exitCode, signal: null },
    stdout,
    reply.stderr,
  )
}
