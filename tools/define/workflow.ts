import type { Json } from '../base/json.js'
import type { ActionFields } from './action.js'
import type { ActionId, InputsOf } from './actions.js'
import type { Confirmation, Context, InferSecrets } from './context.js'
import type { HookContext } from './git-hook.js'
import type { InferInputs, InputDefinitions } from './inputs.js'
import type { JsonSchema } from './json-schema.js'
import { mark } from './mark.js'

export type StepStatus = 'succeeded' | 'failed' | 'skipped' | 'cancelled'

export interface StepResult<Data = unknown> {
  status: StepStatus
  data: Data
}

/** What a step's functions receive. `steps` holds the step's `needs`, and theirs. */
export interface StepContext<Inputs = Record<string, unknown>, Name extends PropertyKey = string> {
  inputs: Inputs
  steps: Record<Name, StepResult>
  hook?: HookContext
}

/** The values of one run of a step that has a `matrix`. */
interface InMatrix<Values> {
  matrix: Values
}

type Computed<Value, Given> = Value | ((context: Given) => Value | Promise<Value>)

type Asked = Confirmation | string | boolean

export interface StepDefinition<
  Id = string,
  Given = StepContext,
  Values = Record<string, Json>,
  Running = Context<Record<string, unknown>>,
> {
  /** The id of an action or a workflow. A step has this, `command` or `run`. */
  uses?: Id
  /** Its inputs. Paths are relative to the repository root. */
  with?: NoInfer<Computed<Partial<InputsOf<Id>>, Given & InMatrix<Values>>>
  /** As in an action, with the workflow's inputs. `$MATRIX_NAME` or `'${matrix.name}'` is a value. */
  command?: string | readonly string[]
  /** As in an action, with the workflow's inputs and secrets. */
  run?: (context: Running & Given & InMatrix<Values>) => unknown
  /** For `command` or `run`, relative to the repository root. */
  cwd?: string
  /** Extra variables for `command` or `run`. */
  env?: Readonly<Record<string, string>>
  /** Lists by name. The step runs once for each combination, and a name gives the input so named. */
  matrix?: Computed<Readonly<Record<string, unknown>>, Given>
  /** When false the step is skipped, and still satisfies `needs`. */
  if?: Computed<boolean | undefined, Given & InMatrix<Values>>
  /** Runs even after a step that it needs has failed. */
  always?: boolean
  /** Its failure fails neither the workflow nor the steps that need it. */
  continueOnError?: boolean
  /** A person must approve when the workflow gets here. A function gives false for no question. */
  confirm?: boolean | string | ((context: Given & InMatrix<Values>) => Asked | Promise<Asked>)
  /** Gives each list input the staged files that match its globs. With none, the step is skipped. */
  staged?: NoInfer<{ [Input in keyof InputsOf<Id>]?: string | readonly string[] }>
  /** Stages what the step changed, and only that. */
  fix?: boolean
}

export interface WorkflowFields {
  /** How many steps may run at once. Services do not count. */
  maxParallel?: number
}

type NeedsOf<Needs, Name> = Name extends keyof Needs
  ? Needs[Name] extends readonly (infer Need)[]
    ? Need
    : never
  : never

type Reachable<Needs, Next, Seen = never> = [Next] extends [never]
  ? Seen
  : Reachable<Needs, Exclude<NeedsOf<Needs, Next>, Seen | Next>, Seen | Next>

type CheckedNeeds<Needs, Name> =
  Name extends Reachable<Needs, NeedsOf<Needs, Name>>
    ? 'a cycle of needs'
    : readonly (keyof Needs)[]

/** The values of lists that a function gives are not known, and count as text. */
type ValuesOf<Matrices, Name> = Name extends keyof Matrices
  ? Matrices[Name] extends Record<string, readonly unknown[]>
    ? { [Key in keyof Matrices[Name]]: Matrices[Name][Key][number] }
    : Record<string, string>
  : Record<string, string>

// Several views of one object, since TypeScript infers only one thing from each.
type Steps<Inputs, Secret, Uses, Needs, Matrices> = {
  [Name in keyof Uses]: StepDefinition<
    Uses[Name],
    NoInfer<StepContext<InferInputs<Inputs>, keyof Uses>>,
    NoInfer<ValuesOf<Matrices, Name>>,
    NoInfer<Context<InferInputs<Inputs>, InferSecrets<Secret>>>
  >
} & {
  [Name in keyof Needs]: {
    /** The steps that must finish first. */
    needs?: Needs[Name]
  }
} & { [Name in keyof Matrices]: { matrix?: Matrices[Name] } }

type Checked<Needs> = {
  [Name in keyof Needs]: { needs?: CheckedNeeds<Needs, Name> } & (
    | { uses: ActionId; command?: never; run?: never }
    | { command: unknown; uses?: never; run?: never }
    | { run: unknown; uses?: never; command?: never }
  )
}

/** Describes a graph of steps. Make it the default export of a script in `.ops/`. */
export function defineWorkflow<
  const Inputs extends InputDefinitions = Record<never, never>,
  const Uses extends Record<string, unknown> = Record<string, ActionId>,
  const Needs = unknown,
  const Secret extends string = never,
  const Matrices = unknown,
>(
  definition: ActionFields<Inputs, JsonSchema, Secret> &
    WorkflowFields & {
      steps: Steps<Inputs, Secret, Uses, Needs, Matrices> & NoInfer<Checked<Needs>>
    },
): typeof definition {
  return mark(definition, 'workflow')
}
