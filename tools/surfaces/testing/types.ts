import type { Config } from '../../define/config.js'
import type { HookContext } from '../../define/git-hook.js'
import type { Result } from '../../define/result.js'

/** What a mocked command gives. Text alone is its stdout, with exit code 0. */
export type CommandReply = string | { stdout?: string; stderr?: string; exitCode?: number }

export interface CommandCall {
  /** As one would type it into bash: `git commit -m 'two words'`. */
  command: string
  /** Absolute. */
  cwd: string
  /** The action's `env` and secrets, and the `INPUT_<NAME>` variables of a `command`. */
  env: Record<string, string | undefined>
  stdin: string
}

/** As a person would see it: masked, and with control characters spelled out. */
export interface AskedQuestion {
  question: string
  details?: string
}

export interface TestOptions<Inputs = Record<string, unknown>> {
  /** Paths are relative to the repository root. */
  inputs?: Inputs
  /** The default export of `ops.config.ts`, for the names and the `env` of its `environments`. */
  config?: Config
  /** The environment that the run inherits, as if a run in it had started this one. */
  environment?: string
  /** All the secrets that the run can get: no variable or `envFile` is read, and no source runs. */
  secrets?: Record<string, string>
  /** Replies by the whole command, or a function that gives undefined for what it does not expect. */
  commands?: Record<string, CommandReply> | ((command: string) => CommandReply | undefined)
  /**
   * By id, the `data` that `runAction` gives, or a function of the inputs. The function throws an
   * `OpsError` to fail.
   */
  actions?: Record<
    string,
    ((inputs: Record<string, unknown>) => unknown) | object | string | number | boolean | null
  >
  /** What `github()` gives. `octokit` needs only the methods that the script calls. */
  github?: { octokit: object; owner: string; repo: string }
  /** The answer to `confirm()`, or a function that gives it. Only `true` approves. */
  confirm?: boolean | ((asked: AskedQuestion) => boolean | Promise<boolean>)
  hook?: HookContext
}

export interface TestRun extends Pick<Result, 'ok' | 'data' | 'error' | 'logs'> {
  /** In the order in which they started. */
  commands: CommandCall[]
  /** The calls of `runAction`. */
  actions: { id: string; inputs: Record<string, unknown> }[]
  /** The calls of `confirm()`. Present for an action with `confirm: { inRun: true }`. */
  questions?: AskedQuestion[]
}
