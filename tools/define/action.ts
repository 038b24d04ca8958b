import type { ProcessOutput } from 'zx/core'
import type { ActionId } from './actions.js'
import type { Caller } from './caller.js'
import type { Context, InferSecrets } from './context.js'
import type { GitHook } from './git-hook.js'
import type { GitHubJob, GitHubTriggers } from './github-workflow.js'
import type { InferInputs, InputDefinitions, InputScalar, InputValues } from './inputs.js'
import type { FromSchema, JsonSchema } from './json-schema.js'
import { mark } from './mark.js'

export type Effect = 'read' | 'write' | 'destructive'

export type Confirm =
  | boolean
  | string
  | {
      question?: string
      /** Asks only if each input that this names has one of the listed values. */
      when?: Readonly<Record<string, readonly InputScalar[]>>
      /** `run` asks, by calling `confirm()`, in place of a question before it starts. */
      inRun?: boolean
    }

export interface Sandbox {
  /** The only paths that it may change, from the repository root. */
  write?: readonly string[]
  /** Defaults to false. */
  network?: boolean
}

export interface Cache {
  /** Globs of what it reads, from the repository root. `${name}` is an input, here and in `outputs`. */
  files: readonly string[]
  /** Globs of what it writes. It runs again when one of these is changed or removed. */
  outputs?: readonly string[]
  /** How long a result holds, in milliseconds. */
  ttlMs?: number
  /** Keeps copies of `outputs`, and brings them back in place of a run. */
  restore?: boolean
}

/** How to tell that a service is ready: exactly one of these. */
export interface Readiness {
  /** This port of the local machine accepts a connection. */
  port?: number
  /** A GET is answered with a status below 400. `${env:NAME}` expands. */
  url?: string
  /** A line of its output matches this regular expression. */
  log?: string
  /** This command succeeds. It is written, and gets the inputs, like an action's `command`. */
  command?: string | readonly string[]
}

export interface Triggers extends GitHubTriggers {
  /** The git hooks that run it, after `ops hooks install`. */
  gitHook?: GitHook | readonly GitHook[]
}

/** A program that must be installed. */
export interface Requirement {
  /** Its name on `PATH`, or its path from `cwd`. */
  command: string
  /** A range as npm writes it: `>=1.6`, `^20`, `>=3.10 <4`. */
  version?: string
  /** How to get it: a command or an address. */
  hint?: string
}

/** A call for people to copy. */
export interface Example<Values = InputValues> {
  description: string
  /** Paths are relative to the repository root. */
  inputs?: Values
}

type ExampleInputs<Inputs> = string extends keyof Inputs
  ? InputValues
  : { [Name in keyof InferInputs<Inputs>]?: Readonly<InferInputs<Inputs>[Name]> }

export type OutputFormat = 'text' | 'json' | 'lines'

export interface ActionFields<Inputs = InputDefinitions, Schema = JsonSchema, Secret = string> {
  /** What a model reads: what it does, what it returns, when to use it. */
  description: string
  /** A title for people, in any language. Defaults to the id in words. */
  name?: string
  /** Groups it in the catalog. Defaults to `General`. */
  category?: string
  /** Other ids that a person may type, such as `t` for `test`. */
  aliases?: readonly string[]
  /** Only a step, `needs` or `calls` can start it, and no list shows it. */
  internal?: boolean
  /** Defaults to the id with `_` for `-`. */
  toolName?: string
  inputs?: Inputs
  /** JSON Schema of `data`. Types the return value of `run`, and is checked after each run. */
  outputSchema?: Schema
  /** How the stdout of `command`, or of a zx result that `run` returns, becomes `data`. */
  outputFormat?: OutputFormat
  /** May an agent call it? Defaults to false. */
  agentTool?: boolean
  /** Does the panel offer it? Defaults to true. */
  panelEntry?: boolean
  /** Defaults to `write`. */
  effect?: Effect
  /** Narrows who may run it: `['ci']` keeps it off laptops. */
  callers?: readonly Caller[]
  /** A person must approve each run. Defaults to true for a destructive action. */
  confirm?: Confirm
  /** The variables that it needs: `NAME`, an optional `NAME?`, or a family such as `AWS_*`. */
  secrets?: readonly Secret[]
  /** Limits that the operating system enforces. */
  sandbox?: Sandbox
  /** Dotenv files, from the repository root. */
  envFile?: string | readonly string[]
  /** Actions that run first, once in a run. */
  needs?: readonly ActionId[]
  /** Actions that `runAction` may start. */
  calls?: readonly ActionId[]
  /** Gets the real terminal. Its output is then neither redacted nor kept. */
  interactive?: boolean
  /** When a person calls it, it reads their terminal, pipe or file. Defaults to the config's. */
  stdin?: boolean
  /** A stdout that a person redirects is byte-exact: neither masked nor logged. */
  rawOutput?: boolean
  /** An agent may repeat the same call, to wait for something. */
  poll?: boolean
  /** Tries again after a retryable error, and after a timeout or failed command of a `read` action. */
  retry?: { maxAttempts: number }
  /** Skips the run while these files, the inputs and the source are unchanged. */
  cache?: Cache
  /** Globs of what `ops watch` follows, from the repository root. Defaults to `cache.files`. */
  watch?: readonly string[]
  /** Globs of the files that its commands run, from the repository root. They count as its code. */
  sources?: readonly string[]
  /** One run at a time, across processes. */
  exclusive?: boolean
  /** It runs until it is stopped. `timeout` then bounds only the wait until it is ready. */
  service?: { ready: Readiness }
  /** Relative to the repository root. `${workspaceFolder}` and `${env:NAME}` expand. */
  cwd?: string
  /** Extra variables. `${workspaceFolder}` and `${env:NAME}` expand. */
  env?: Readonly<Record<string, string>>
  /** Milliseconds; 0 for none. */
  timeout?: number
  /** Hides and refuses the action in a checkout where no file matches. */
  when?: { files: readonly string[] }
  /** Programs that it needs. Without one of them, a call is refused before anything starts. */
  requires?: readonly (string | Requirement)[]
  /** Calls for people to copy. `ops gen` checks their inputs. */
  examples?: readonly Example<NoInfer<ExampleInputs<Inputs>>>[]
  /** Markdown for people: what to know before and after a run. */
  notes?: string
  /** What starts it, besides a person or an agent. */
  on?: Triggers
  /** The job that its GitHub triggers start. */
  github?: GitHubJob
}

type Body<Inputs, Output, Secret> =
  | {
      run: (
        context: Context<InferInputs<Inputs>, InferSecrets<Secret>>,
      ) => Output | PromiseLike<Output>
      command?: never
    }
  | {
      /**
       * A string goes to bash, with inputs as `INPUT_<NAME>` variables. An array is a program and
       * its arguments, where an element that is exactly `'${name}'` becomes that input.
       */
      command: string | readonly string[]
      run?: never
    }
  | { needs: readonly ActionId[]; run?: never; command?: never }

export type ActionDefinition<
  Inputs = InputDefinitions,
  Schema = JsonSchema,
  Output = unknown,
  Secret = string,
> = ActionFields<Inputs, Schema, Secret> & Body<Inputs, Output, Secret>

/** Describes one operation. Make it the default export of a script in `.ops/`. */
export function defineAction<
  const Inputs extends InputDefinitions = Record<never, never>,
  const Schema extends JsonSchema = JsonSchema,
  const Output extends FromSchema<Schema> | ProcessOutput = FromSchema<Schema>,
  const Secret extends string = never,
>(
  definition: ActionDefinition<Inputs, Schema, Output, Secret>,
): ActionDefinition<Inputs, Schema, Output, Secret> {
  return mark(definition, 'action')
}
