import type { EnvironmentName } from './actions.js'
import type { Flatten } from './json-schema.js'

type InputOf<Type, Value> = {
  type: Type
  /** What a person or a model needs to know to fill it in. */
  description: string
  required?: boolean
  /** A person may give it as a bare word, in the order of `inputs`. A list takes all the rest. */
  positional?: boolean
  /** Lets an editor fill the input with the open file or the selection. */
  editor?: 'file' | 'selectedText'
} & (
  | { list?: false; default?: Value; rest?: false }
  | {
      list: true
      default?: readonly Value[]
      /** Takes what follows `--`. A `command` string sees it as `"$@"`. */
      rest?: boolean
    }
)

export type InputDefinition =
  | (InputOf<'string' | 'text', string> & { pattern?: string; maxLength?: number })
  | (InputOf<'integer' | 'number', number> & { minimum?: number; maximum?: number })
  | InputOf<'boolean', boolean>
  | (InputOf<'choice', string> & { options: readonly string[] })
  | (InputOf<'path', string> & {
      exists?: boolean
      /** A person may give a path outside the repository. An agent never may. */
      outside?: boolean
    })
  | (InputOf<'environment', string> & {
      list?: false
      /** Only these of the config's `environments`. Defaults to all of them. */
      options?: readonly string[]
    })

export type InputType = InputDefinition['type']
export type InputDefinitions = Readonly<Record<string, InputDefinition>>

type KeysOf<Union> = Union extends unknown ? keyof Union : never
type ValuesAt<Union, Key> = Union extends unknown ? Union[Key & keyof Union] : never

/** Each field that an input of some type may have. */
export type InputFields = { [Key in KeysOf<InputDefinition>]?: ValuesAt<InputDefinition, Key> }

export type InputScalar = string | number | boolean
export type InputValue = InputScalar | InputScalar[]
export type InputValues = Record<string, InputValue>

type ScalarOf<Input> = Input extends { options: readonly (infer Option)[] }
  ? Option
  : Input extends { type: 'integer' | 'number' }
    ? number
    : Input extends { type: 'boolean' }
      ? boolean
      : Input extends { type: 'environment' }
        ? EnvironmentName
        : string

type ValueOf<Input> = Input extends { list: true } ? ScalarOf<Input>[] : ScalarOf<Input>

type AlwaysGiven<Inputs> = {
  [Name in keyof Inputs]: Inputs[Name] extends { required: true } | { default: unknown }
    ? Name
    : never
}[keyof Inputs]

/** The `inputs` that `run` receives: optional unless required or given a default. */
export type InferInputs<Inputs> = Flatten<
  { [Name in AlwaysGiven<Inputs>]: ValueOf<Inputs[Name]> } & {
    [Name in Exclude<keyof Inputs, AlwaysGiven<Inputs>>]?: ValueOf<Inputs[Name]>
  }
>
