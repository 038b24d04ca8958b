import type { ActionFields, Confirm, Effect, OutputFormat, Sandbox } from '../define/action.js'
import type { Config, EnvironmentConfig } from '../define/config.js'
import type { GitHook } from '../define/git-hook.js'
import type { InputFields, InputType, InputValue } from '../define/inputs.js'
import type { WorkflowFields } from '../define/workflow.js'
import type { Steps } from './step.js'

/** One input of an action. An optional field is present only when the script sets it. */
export interface Arg extends Omit<InputFields, 'default'> {
  name: string
  type: InputType
  description: string
  required: boolean
  default: InputValue | null
  options?: string[]
}

/** What the gate and the approval go by. */
export type EnvironmentPolicy = Pick<EnvironmentConfig, 'confirm' | 'callers'>

/**
 * An action as plain data, with defaults filled in: exactly one entry of actions.json. A field that
 * is not repeated here has the type that it has in a script.
 */
export interface Action
  extends Omit<ActionFields, 'inputs' | 'timeout' | 'needs' | 'calls'>, WorkflowFields {
  id: string
  name: string
  description: string
  category: string
  /** Runs it from the root, once each `${name}` is replaced by a quoted value. */
  command: string
  cwd: string
  args: Arg[]
  env: Record<string, string>
  timeout: number | null
  outputFormat: OutputFormat
  agentTool: boolean
  panelEntry: boolean
  toolName: string
  /** In a catalog, `effect`, `confirm` and `callers` include those of all that it reaches. */
  effect: Effect
  confirm: Confirm
  /** The actions that it reaches and that may ask for approval. */
  confirmVia?: string[]
  /** With an `environment` input: each that it may name, as the config has it. */
  environments?: Record<string, EnvironmentPolicy>
  secrets: readonly string[]
  /** The script, relative to the root. */
  source: string
  /** For a script of an installed package: its name and version. */
  package?: string
  /** The script's own `command`. Absent when it has `run`. */
  exec?: string | readonly string[]
  /** Present for a workflow. */
  steps?: Steps
  /** It has no body, and only runs its `needs`. */
  onlyNeeds?: true
  sandbox?: Required<Sandbox>
  envFile?: readonly string[]
  needs?: readonly string[]
  calls?: readonly string[]
}

/** What the emitters read, and the content of actions.json. Actions are sorted by id. */
export interface Catalog {
  config: Config
  actions: Action[]
}

/** A definition that has passed the schema. It is plain data: no function leaves the loader. */
export type Definition = Omit<ActionFields, 'needs' | 'calls'> &
  WorkflowFields & {
    command?: string | string[]
    needs?: string[]
    calls?: string[]
    steps?: Steps
  }

export function gitHooksOf({ on }: Action): GitHook[] {
  return [on?.gitHook ?? []].flat()
}

/** An internal action's `agentTool` only lets an agent's workflow reach it. */
export function isTool({ agentTool, internal }: Action): boolean {
  return agentTool && !internal
}

export function withoutInternal(actions: readonly Action[]): Action[] {
  return actions.filter(({ internal }) => !internal)
}
