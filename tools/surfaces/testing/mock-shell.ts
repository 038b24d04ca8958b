import type { SpawnOptions } from 'node:child_process'
import { resolve } from 'node:path'
import type { LogEntry } from 'zx/core'
import type { Setting } from '../../api/mock-run.js'
import { markValue } from '../../process/worker/bind-values.js'
import { guardCommands, zx } from '../../process/worker/shell.js'
import type { Commands } from '../../process/worker/zx-failures.js'
import { commandText } from './command-text.js'
import { MockProcess } from './mock-process.js'
import type { Mocks } from './mocks.js'
import { refusingProcesses } from './no-processes.js'
import type { CommandCall } from './types.js'

guardCommands(true)

/** Within `work`, and all that it starts, every `$` asks the mocks. Tests may run side by side. */
export function withMockShell<Value>(
  mocks: Mocks,
  setting: Setting & { commands: Commands },
  work: () => Value,
): Value {
  const callOf = (marked: string, { cwd, env }: SpawnOptions): CommandCall => ({
    command: commandText(marked),
    cwd: resolve(setting.cwd, String(cwd ?? '.')),
    env: { ...env },
    stdin: '',
  })
  const options = {
    ...setting,
    shell: 'bash',
    prefix: '',
    verbose: true,
    quote: markValue,
    kill: () => Promise.resolve(),
    log: (entry: LogEntry) => {
      const isOutput = entry.kind === 'stdout' || entry.kind === 'stderr'
      if (isOutput && entry.verbose) mocks.logs += entry.data.toString()
    },
    spawn: (marked: string, _: unknown, given: SpawnOptions) => {
      const call = callOf(marked, given)
      return new MockProcess(call, mocks.answerCommand(call))
    },
    spawnSync: (marked: string, _: unknown, given: SpawnOptions & { input?: string | Buffer }) => {
      const call = { ...callOf(marked, given), stdin: given.input?.toString() ?? '' }
      const { stdout, stderr, exitCode } = mocks.answerCommand(call)
      return { stdout: Buffer.from(stdout), stderr: Buffer.from(stderr), status: exitCode }
    },
  }
  const refuse = (program: string): never =>
    mocks.fail(
      new Error(
        `The script starts a program without the $ of ops, so it has no mock and was not run:\n  ${program}\n` +
          'Use the $ that run() receives, or mock the module that starts it.',
      ),
    )
  return zx.within(() => {
    Object.assign(zx.$, options)
    return refusingProcesses(refuse, work)
  })
}
