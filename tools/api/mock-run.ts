// A run for the testing kit: inputs, secrets, data and masks as in a real one, around a mocked body.
import { visible } from '../base/visible.js'
import type { Action } from '../catalog/action.js'
import {
  environmentIn,
  environmentNamed,
  inputsWithin,
  withEnvironments,
} from '../catalog/environments.js'
import type { Config } from '../define/config.js'
import { Failure } from '../define/failure.js'
import type { InputValues } from '../define/inputs.js'
import type { Result, ResultError } from '../define/result.js'
import { declined } from '../policy/approval.js'
import { readInRun, shownDetails } from '../policy/confirmation.js'
import { grantFor } from '../policy/grants.js'
import { Redactor } from '../policy/redaction/redactor.js'
import { grant } from '../policy/secrets.js'
import { withLastLines } from '../process/describe-exit.js'
import type { RawOutcome } from '../process/protocol.js'
import { checkInputs, inputsFrom } from '../run/admission/inputs.js'
import { settingFor, type Setting } from '../run/body/environment.js'
import { readOutcome } from '../run/body/read-outcome.js'
import { failedOutcome, type Outcome } from '../run/model/outcome.js'

export { commandLine } from '../run/body/command-line.js'
export { undeclaredCall } from '../run/body/run-body.js'
export { outcomeOfExit } from '../run/body/start-command.js'
export type { Setting }

/** Gives null if the script may go on. */
export type MockConfirm = (
  given: unknown,
  answer: (asked: { question: string; details?: string }) => Promise<boolean>,
) => Promise<ResultError | null>

export type MockBody = (
  job: Setting & { inputs: InputValues; secrets: Record<string, string>; confirm: MockConfirm },
) => Promise<RawOutcome> | RawOutcome

export async function runMocked(
  root: string,
  script: Action,
  given: {
    inputs?: unknown
    config?: Config
    environment?: string
    secrets?: Record<string, string | undefined>
  },
  body: MockBody,
  readLogs: () => string,
): Promise<Pick<Result, 'ok' | 'data' | 'error' | 'logs'>> {
  const { config = {} } = given
  const action = withEnvironments(script, config)
  const redactor = new Redactor(grant(given.secrets ?? {}, action.secrets, {}).masked)
  const run = async (): Promise<Outcome> => {
    const values = inputsWithin(given.environment, action, given.inputs)
    const checked = await checkInputs(root, action, { values, byPerson: true })
    const environment = given.environment ?? environmentIn(action, checked)
    const { env: variables } = environmentNamed(config, environment)
    // Only its `env`, which is all that needs no file and no process.
    const {
      env: granted,
      secrets,
      missing,
      masked,
    } = await grantFor(
      root,
      { environments: { mocked: { env: variables } } },
      { ...action, envFile: undefined },
      { shell: given.secrets ?? {}, secretNames: [], environment: 'mocked' },
    )
    redactor.learn(masked)
    if (missing.length > 0) {
      const message = `The action needs ${missing.join(', ')}. Give that in "secrets".`
      throw new Failure('MISSING_SECRET', message)
    }
    const own = Object.keys(variables ?? {}).map((name) => [name, granted[name]] as const)
    const base = { PATH: process.env.PATH, ...Object.fromEntries(own), ...secrets }
    const { cwd, env } = settingFor(root, {}, action, base)
    // A copy, so that a script that changes a list changes neither a default nor the test's own.
    const inputs = structuredClone(inputsFrom(cwd, root, action, checked))
    let refusal: ResultError | null = null
    const confirm: MockConfirm = async (asked, answer) => {
      try {
        const read = readInRun(root, action, checked, asked)
        const details = read?.details && { details: shownDetails(read.details, redactor) }
        const isYes =
          !read || (await answer({ question: visible(redactor.text(read.text)), ...details }))
        if (!isYes) throw declined(action, true)
      } catch (error) {
        refusal ??= failedOutcome(error).error
      }
      return refusal
    }
    const raw = await body({ cwd, env, inputs, secrets, confirm })
    return readOutcome(
      action,
      withLastLines(refusal ? { error: refusal } : raw, (text) => redactor.text(text)),
    )
  }
  const { data, error } = await run().catch(failedOutcome)
  return {
    ok: error === null,
    data: redactor.json(data),
    error: error && { ...error, message: redactor.text(error.message) },
    logs: redactor.text(readLogs()),
  }
}
