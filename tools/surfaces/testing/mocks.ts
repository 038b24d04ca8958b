import type { Json } from '../../base/json.js'
import { idFromTyped } from '../../catalog/names.js'
import type { GitHub } from '../../define/github.js'
import { CallError } from '../../process/worker/call-error.js'
import { isOpsError, outcomeOfReturn, outcomeOfThrow } from '../../process/worker/raw-outcome.js'
import { allowingProcesses } from './no-processes.js'
import type { AskedQuestion, CommandCall, CommandReply, TestOptions, TestRun } from './types.js'

export type Reply = Required<Exclude<CommandReply, string>>

/** Gives a script the mocked replies to its commands and calls, and records each of them. */
export class Mocks {
  readonly commands: TestRun['commands'] = []
  readonly actions: TestRun['actions'] = []
  readonly questions: AskedQuestion[] = []
  /**
   * Errors of the test itself, such as a missing mock. They fail the test even if the script
   * catches them.
   */
  readonly faults: unknown[] = []
  logs = ''

  constructor(
    private readonly options: TestOptions<unknown>,
    private readonly root: string,
  ) {}

  answerCommand(call: CommandCall): Reply {
    const { command } = call
    const { commands = {} } = this.options
    this.commands.push(call)
    let reply: CommandReply | undefined
    try {
      if (typeof commands === 'function') reply = allowingProcesses(() => commands(command))
      else if (Object.hasOwn(commands, command)) reply = commands[command]
    } catch (error) {
      this.fail(error)
    }
    if (reply instanceof Promise) this.fail(new Error('"commands" must not be an async function.'))
    if (reply === undefined) {
      const known = Object.keys(commands).map((each) => `\n  ${each}`)
      const next = known.length > 0 ? `"commands" has:${known.join('')}` : 'Add it to "commands".'
      this.fail(new Error(`This command has no mock, and was not run:\n  ${command}\n${next}`))
    }
    const given = typeof reply === 'string' ? { stdout: reply } : reply
    return { stdout: given.stdout ?? '', stderr: given.stderr ?? '', exitCode: given.exitCode ?? 0 }
  }

  /** Inputs and data go through JSON, as they do between two real runs. */
  async answerAction(typedId: string, given: object): Promise<Json> {
    const id = idFromTyped(typedId)
    const inputs = JSON.parse(JSON.stringify(given)) as Record<string, unknown>
    this.actions.push({ id, inputs })
    const entry = Object.entries(this.options.actions ?? {}).find(
      ([name]) => idFromTyped(name) === id,
    )
    if (!entry) this.fail(new Error(`runAction('${id}') has no mock. Add it to "actions".`))
    const [, mock] = entry
    try {
      const data: unknown =
        typeof mock === 'function' ? await allowingProcesses((): unknown => mock(inputs)) : mock
      return outcomeOfReturn(data, this.root).data ?? null
    } catch (thrown) {
      if (!isOpsError(thrown)) this.fail(thrown)
      const { error, data = null } = outcomeOfThrow(thrown, this.root)
      throw new CallError(error!, data)
    }
  }

  async answerQuestion(asked: AskedQuestion): Promise<boolean> {
    const { confirm } = this.options
    this.questions.push(asked)
    if (confirm === undefined) {
      this.fail(new Error('confirm() has no mock. Give its answer as "confirm".'))
    }
    try {
      return (
        (typeof confirm === 'function'
          ? await allowingProcesses(() => confirm(asked))
          : confirm) === true
      )
    } catch (error) {
      this.fail(error)
    }
  }

  github(): GitHub {
    const { github } = this.options
    return (github as GitHub) ?? this.fail(new Error('github() has no mock. Give it as "github".'))
  }

  fail(fault: unknown): never {
    this.faults.push(fault)
    throw fault
  }
}
