import type { Action } from '../../catalog/action.js'
import { Failure } from '../../define/failure.js'
import { Capture } from '../../process/capture.js'
import { describeExit } from '../../process/describe-exit.js'
import type { RawOutcome } from '../../process/protocol.js'
import type { Exit } from '../../process/tree.js'
import { failed } from '../model/outcome.js'
import { commandLine } from './command-line.js'
import type { ProcessPlan, Started } from './process-plan.js'
import { cannotStart, startTree } from './start-errors.js'

export function startCommand(
  { action, inputs, cwd, env: base, confine, hook }: ProcessPlan,
  exec: NonNullable<Action['exec']>,
): Started {
  const { argv, env } = commandLine(action, exec, inputs, base, hook)
  if (!argv[0]) {
    throw new Failure('INVALID_INPUT', 'The command has no program. Give the input that names it.')
  }
  const { interactive } = action
  const tree = startTree({ argv: confine(argv), cwd, env, interactive, input: hook?.stdin })
  const stdout = new Capture()
  tree.onOutput((stream, chunk) => void (stream === 'stdout' && stdout.add(chunk)))
  return {
    tree,
    outcome(exit, stderr) {
      if (exit.error) return { error: cannotStart(argv[0], exit.error) }
      const shown = typeof exec === 'string' ? exec : argv.join(' ')
      return outcomeOfExit(action, shown, exit, stdout, stderr)
    },
  }
}

export function outcomeOfExit(
  { interactive, source }: Action,
  command: string,
  exit: Exit,
  stdout: Capture,
  stderr: string,
): RawOutcome {
  const ended = { printed: interactive ? undefined : stdout.printed(), exitCode: exit.code }
  if (exit.code === 0) return ended
  return { ...ended, error: failed(`${source}: ${describeExit(command, exit, stderr)}`) }
}
