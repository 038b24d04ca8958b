import { runMocked, type MockBody } from '../../api/mock-run.js'
import type { Action } from '../../catalog/action.js'
import { checkScript } from '../../catalog/check-script.js'
import { findRoot } from '../../catalog/find-root.js'
import { asksInRun } from '../../catalog/graph.js'
import { isError } from '../../catalog/problem.js'
import type { InferInputs } from '../../define/inputs.js'
import { kindOf } from '../../define/mark.js'
import { toPlain } from '../../process/loader/to-plain.js'
import { mockCommand, mockScript, type Script } from './mock-body.js'
import { Mocks } from './mocks.js'
import type { TestOptions, TestRun } from './types.js'

/**
 * Runs an action with its commands mocked. A run that fails resolves, with `ok: false`. It rejects
 * when the test is at fault: above all, when the script does something that has no mock.
 */
export async function testAction<Inputs = Record<never, never>>(
  definition: { description: string; inputs?: Inputs },
  options: TestOptions<Partial<InferInputs<NoInfer<Inputs>>>> = {},
): Promise<TestRun> {
  const root = repositoryRoot()
  const action = checkedAction(root, definition)
  const mocks = new Mocks(options, root)
  const body: MockBody = (setting) => {
    const job = { ...setting, action, mocks, root, hook: options.hook }
    if (action.exec) return mockCommand(action.exec, job)
    return mockScript(definition as unknown as Script, job)
  }
  const result = await runMocked(root, action, options, body, () => mocks.logs)
  if (mocks.faults.length > 0) throw mocks.faults[0]
  const { commands, actions, questions } = mocks
  return { ...result, commands, actions, ...(asksInRun(action) && { questions }) }
}

/** A package of shared actions, or a scratch folder, has no `.ops/`. */
function repositoryRoot(): string {
  try {
    return findRoot(process.cwd())
  } catch {
    return process.cwd()
  }
}

function checkedAction(root: string, definition: unknown): Action {
  const kind = kindOf(definition)
  if (kind === 'workflow') throw new Error('This is a workflow. Test the actions of its steps.')
  if (kind !== 'action') throw new Error('Give testAction the default export of a script.')

  // A definition holds neither its id nor its path, so messages use these words for them.
  const file = { id: 'the action', source: 'the script' }
  const { action, problems } = checkScript(root, file, { kind, definition: toPlain(definition) })
  const errors = problems.filter(isError).map(({ message }) => `\n  ${message}`)
  if (action && errors.length === 0) return action
  throw new Error(`".ops/ops gen" would refuse this script:${errors.join('')}`)
}
