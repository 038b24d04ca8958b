import type { Action } from '../../catalog/action.js'
import { Failure } from '../../define/failure.js'
import { PipeWatch, type FailedPart } from '../../process/bash/pipe-watch.js'
import { Capture } from '../../process/capture.js'
import { describeExit } from '../../process/describe-exit.js'
import type { RawOutcome } from '../../process/protocol.js'
import type { Exit } from '../../process/tree.js'
import { failed } from '../model/outcome.js'
import { commandLine } from './command-line.js'
import type { ProcessPlan, Started } from './process-plan.js'
import { cannotStart, startTree } from './start-errors.js'

export function startCommand(
  { action, inputs, cwd, env: base, confine, hook, connection }: ProcessPlan,
  exec: NonNullable<Action['exec']>,
): Started {
  const watch = typeof exec === 'string' ? new PipeWatch(exec) : undefined
  const { argv, env } = commandLine(action, watch?.script ?? exec, inputs, base, hook)
  if (!argv[0]) {
    throw new Failure('INVALID_INPUT', 'The command has no program. Give the input that names it.')
  }
  const tree = startTree({ argv: confine(argv), cwd, env, wiring: connection })
  const stdout = new Capture()
  if (!connection.dropsData) {
    tree.onOutput((stream, chunk) => void (stream === 'stdout' && stdout.add(chunk)))
  }
  return {
    tree,
    outcome(exit, stderr) {
      if (exit.error) return { error: cannotStart(argv[0], exit.error) }
      const { isForgiven, failedParts } = watch?.verdict(exit.code, () => stderr) ?? {}
      const judged = isForgiven ? { ...exit, code: 0 } : exit
      const shown = typeof exec === 'string' ? exec : argv.join(' ')
      const outcome = outcomeOfExit(action, shown, judged, stdout, stderr, failedParts)
      return connection.stdout === 'shared' ? { ...outcome, printed: undefined } : outcome
    },
  }
}

export function outcomeOfExit(
  { interactive, source }: Action,
  command: string,
  exit: Exit,
  stdout: Capture,
  stderr: string,
  failedParts?: FailedPart[],
): RawOutcome {
  const ended = { printed: interactive ? undefined : stdout.printed(), exitCode: exit.code }
  if (exit.code === 0) return ended
  return {
    ...ended,
    error: failed(`${source}: ${describeExit(command, exit, failedParts)}`),
    stderr,
  }
}
