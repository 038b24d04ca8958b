import type { Action } from '../../catalog/action.js'
import { checkScript } from '../../catalog/check-script.js'
import { findRoot } from '../../catalog/find-root.js'
import { isError } from '../../catalog/problem.js'
import { Failure } from '../../define/failure.js'
import type { InferInputs } from '../../define/inputs.js'
import { kindOf } from '../../define/mark.js'
import { Redactor } from '../../policy/redaction/redactor.js'
import { grant } from '../../policy/secrets.js'
import { toPlain } from '../../process/loader/to-plain.js'
import { checkInputs, inputsFrom } from '../../run/admission/inputs.js'
import { settingFor } from '../../run/body/environment.js'
import { readOutcome, type Outcome } from '../../run/body/read-outcome.js'
import { failedOutcome } from '../../run/output/records.js'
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
  const { secrets, missing, masked } = grant(options.secrets ?? {}, action.secrets, {})
  const mocks = new Mocks(options, root)

  let outcome: Outcome
  try {
    const given = await checkInputs(root, action, { values: options.inputs })
    if (missing.length > 0) {
      const message = `The action needs ${missing.join(', ')}. Give that in "secrets".`
      throw new Failure('MISSING_SECRET', message)
    }
    const { cwd, env } = settingFor(root, {}, action, { PATH: process.env.PATH, ...secrets })
    // A copy, so that a script that changes a list changes neither a default nor the test's own.
    const inputs = structuredClone(inputsFrom(cwd, root, action, given))
    const job = { action, mocks, root, cwd, env, inputs, secrets, hook: options.hook }
    const ending = action.exec
      ? mockCommand(action.exec, job)
      : await mockScript(definition as unknown as Script, job)
    outcome = await readOutcome(action, ending)
  } catch (error) {
    outcome = failedOutcome(error)
  }
  if (mocks.faults.length > 0) throw mocks.faults[0]

  const redactor = new Redactor(masked)
  const { data, error } = outcome
  return {
    ok: error === null,
    data: redactor.json(data),
    error: error && { ...error, message: redactor.text(error.message) },
    logs: redactor.text(mocks.logs),
    commands: mocks.commands,
    actions: mocks.actions,
  }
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
  const sources = { files: {}, variables: {}, volatile: false }
  const loaded = { kind, definition: toPlain(definition), sources, snapshot: null }
  const { action, problems } = checkScript(root, file, loaded)
  const errors = problems.filter(isError).map(({ message }) => `\n  ${message}`)
  if (action && errors.length === 0) return action
  throw new Error(`".ops/ops gen" would refuse this script:${errors.join('')}`)
}
