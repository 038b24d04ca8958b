import type { ActionFields } from './action.js'
import type { ActionId, InputsOf } from './actions.js'
import type { HookContext } from './git-hook.js'
import type { InferInputs, InputDefinitions } from './inputs.js'
import type { JsonSchema } from './json-schema.js'
import { mark } from './mark.js'

export type StepStatus = 'succeeded' | 'failed' | 'skipped' | 'cancelled'

export interface StepResult<Data = unknown> {
  status: StepStatus
  data: Data
}

/** What `with` and `if` functions receive. `steps` holds the step's `needs`, and theirs. */
export interface StepContext<Inputs = Record<string, unknown>, Name extends PropertyKey = string> {
  inputs: Inputs
  steps: Record<Name, StepResult>
  hook?: HookContext
}

type Computed<Value, Context> = Value | ((context: Context) => Value | Promise<Value>)

export interface StepDefinition<Id = string, Context = StepContext> {
  /** The id of an action or a workflow. */
  uses: Id
  /** Its inputs. Paths are relative to the repository root. */
  with?: NoInfer<Computed<Partial<InputsOf<Id>>, Context>>
  /** When false the step is skipped, and still satisfies `needs`. */
  if?: Computed<boolean | undefined, Context>
  /** Runs even after a step that it needs has failed. */
  always?: boolean
  /** Its failure fails neither the workflow nor the steps that need it. */
  continueOnError?: boolean
  /** A person must approve when the workflow gets here. */
  confirm?: boolean | string
  /** Gives each list input the staged files that match its globs. With none, the step is skipped. */
  staged?: NoInfer<{ [Input in keyof InputsOf<Id>]?: string | readonly string[] }>
  /** Stages what the step changed, and only that. */
  fix?: boolean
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

// Two views of one object, since TypeScript infers only one thing from each.
type Steps<Inputs, Uses, Needs> = {
  [Name in keyof Uses]: StepDefinition<
    Uses[Name],
    NoInfer<StepContext<InferInputs<Inputs>, keyof Uses>>
  >
} & {
  [Name in keyof Needs]: {
    /** The steps that must finish first. */
    needs?: Needs[Name]
  }
}

type Checked<Needs> = { [Name in keyof Needs]: { needs?: CheckedNeeds<Needs, Name> } }

/** Describes a graph of steps. Make it the default export of a script in `.ops/`. */
export function defineWorkflow<
  const Inputs extends InputDefinitions = Record<never, never>,
  const Uses extends Record<string, ActionId> = Record<string, ActionId>,
  const Needs = unknown,
>(
  definition: ActionFields<Inputs, JsonSchema> & {
    steps: Steps<Inputs, Uses, Needs> & NoInfer<Checked<Needs>>
  },
): typeof definition {
  return mark(definition, 'workflow')
}
