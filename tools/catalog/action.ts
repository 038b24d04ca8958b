import { withoutUndefined } from '../base/json.js'
import type {
  ActionFields,
  Confirm,
  Effect,
  OutputFormat,
  Sandbox,
  Triggers,
} from '../define/action.js'
import type { Caller } from '../define/caller.js'
import type { Config } from '../define/config.js'
import type { GitHook } from '../define/git-hook.js'
import type { InputDefinition, InputType, InputValue } from '../define/inputs.js'
import type { JsonSchema } from '../define/json-schema.js'
import { flagName, idFromTyped, titleFromId, toolNameFromId } from './names.js'
import { LAUNCHER } from './paths.js'
import { toStep, type Steps } from './step.js'

/** One input of an action. Fields after `default` are present only when the script sets them. */
export interface Arg {
  name: string
  type: InputType
  description: string
  required: boolean
  default: InputValue | null
  list?: boolean
  rest?: boolean
  editor?: 'file' | 'selectedText'
  options?: string[]
  pattern?: string
  maxLength?: number
  minimum?: number
  maximum?: number
  exists?: boolean
}

/** An action as plain data, with defaults filled in: exactly one entry of actions.json. */
export interface Action {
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
  callers?: readonly Caller[]
  secrets: readonly string[]
  /** The script, relative to the root. */
  source: string
  /** For a script of an installed package: its name and version. */
  package?: string
  /** The script's own `command`. Absent when it has `run`. */
  exec?: string | readonly string[]
  /** Present for a workflow. */
  steps?: Steps
  outputSchema?: JsonSchema
  when?: { files: readonly string[] }
  sandbox?: Required<Sandbox>
  envFile?: readonly string[]
  needs?: readonly string[]
  calls?: readonly string[]
  interactive?: boolean
  poll?: boolean
  retry?: ActionFields['retry']
  cache?: ActionFields['cache']
  exclusive?: boolean
  service?: ActionFields['service']
  on?: Triggers
  github?: ActionFields['github']
}

/** What the emitters read, and the content of actions.json. Actions are sorted by id. */
export interface Catalog {
  config: Config
  actions: Action[]
}

/** A definition that has passed the schema. Its functions stayed in the worker. */
export type Definition = Omit<ActionFields, 'needs' | 'calls'> & {
  command?: string | string[]
  needs?: string[]
  calls?: string[]
  steps?: Steps
}

export function toAction(id: string, source: string, definition: Definition): Action {
  const args = Object.entries(definition.inputs ?? {}).map(([name, input]) => toArg(name, input))
  const flags = args.map(({ name }) => ` --${flagName(name)}=\${${name}}`)
  return withoutUndefined({
    id,
    name: definition.name ?? titleFromId(id),
    description: definition.description,
    category: definition.category ?? 'General',
    command: `${LAUNCHER} run ${id}${flags.join('')}`,
    cwd: definition.cwd ?? '.',
    args,
    env: definition.env ?? {},
    timeout: definition.timeout ?? null,
    outputFormat: definition.outputFormat ?? 'text',
    agentTool: definition.agentTool ?? false,
    panelEntry: definition.panelEntry ?? !definition.interactive,
    toolName: definition.toolName ?? toolNameFromId(id),
    effect: definition.effect ?? 'write',
    confirm: definition.confirm ?? definition.effect === 'destructive',
    callers: definition.callers,
    secrets: definition.secrets ?? [],
    source,
    exec: definition.command,
    steps:
      definition.steps &&
      Object.fromEntries(
        Object.entries(definition.steps).map(([name, step]) => [
          name,
          withoutUndefined(toStep(step)),
        ]),
      ),
    outputSchema: definition.outputSchema,
    when: definition.when,
    sandbox: definition.sandbox && { write: [], network: false, ...definition.sandbox },
    envFile: definition.envFile === undefined ? undefined : [definition.envFile].flat(),
    needs: definition.needs?.map(idFromTyped),
    calls: definition.calls?.map(idFromTyped),
    interactive: definition.interactive || undefined,
    poll: definition.poll || undefined,
    retry: definition.retry,
    cache:
      definition.cache &&
      withoutUndefined({
        files: definition.cache.files,
        outputs: definition.cache.outputs,
        ttlMs: definition.cache.ttlMs,
      }),
    exclusive: definition.exclusive || undefined,
    service: definition.service,
    on: definition.on,
    github: definition.github,
  })
}

/** Fields come in a fixed order, so that reordering a script changes no generated file. */
export function toArg(name: string, definition: InputDefinition): Arg {
  const input = definition as Partial<Arg>
  return withoutUndefined({
    name,
    type: definition.type,
    description: definition.description,
    required: input.required === true && input.default === undefined,
    default: input.default ?? null,
    list: input.list || undefined,
    rest: input.rest || undefined,
    editor: input.editor,
    options: input.options,
    pattern: input.pattern,
    maxLength: input.maxLength,
    minimum: input.minimum,
    maximum: input.maximum,
    exists: input.exists || undefined,
  })
}

export function gitHooksOf({ on }: Action): GitHook[] {
  return [on?.gitHook ?? []].flat()
}
