// All that ops knows about each type of input. Other code asks `traitsOf`, and never compares
// the name of a type. The panel's page bundles this file, so it imports only types.
import type { InferInputs, InputDefinition, InputType } from '../define/inputs.js'
import type { Schema } from './schema/parts.js'

export type Control = 'text' | 'textarea' | 'number' | 'checkbox' | 'select'

export interface InputTraits<OwnField extends PropertyKey = never> {
  /** The JSON type of one value. Text from a flag or a form is converted to it. */
  json: 'string' | 'integer' | 'number' | 'boolean'
  /** What the panel and a terminal's prompt ask with. */
  control: Control
  /** The fields that only some types have, and whether a script must set each. */
  ownFields: Readonly<Record<OwnField, 'optional' | 'required'>>
  /** Completes "must be ..." for a value of another JSON type. */
  noun: string
  /** What each value must satisfy, besides its JSON type and the limits that the script sets. */
  checks: readonly Schema[]
  /** Tells a model or a reader what `checks` and `isPath` demand. */
  checksInWords?: string
  /** A value is a path, which ops resolves, keeps inside the repository and completes. */
  isPath: boolean
  /** A value names one of the config's `environments`, in which the run then takes place. */
  isEnvironment?: true
  /** An editor's file or selection, and git's staged files, may fill the input. */
  takesFreeText: boolean
  /** For `ops diff`: whether an input that had the type `earlier` now accepts more values. */
  takesMoreThan: (earlier: unknown) => boolean
}

type OwnFieldOf<Type, Input = InputDefinition> = Input extends { type: infer Types }
  ? Type extends Types
    ? Exclude<keyof Input, keyof InputDefinition>
    : never
  : never

/** What `json` must be, by the type that `ScalarOf` in define/inputs.ts gives a script's value. */
type JsonOfScalarOf<
  Type,
  Value = InferInputs<{ value: { type: Type; required: true } }>,
> = Value extends { value: number }
  ? 'integer' | 'number'
  : Value extends { value: boolean }
    ? 'boolean'
    : 'string'

const NO_NUL = { pattern: '^[^\\0]*$', hint: 'free of NUL characters' }
const ONE_LINE = { pattern: '^[^\\r\\n]*$', hint: 'one line' }
const NO_DASH = {
  pattern: '^(?!-)',
  hint: 'text that does not start with "-" (a command would read it as an option)',
}
const SAFE_INTEGER = {
  minimum: Number.MIN_SAFE_INTEGER,
  maximum: Number.MAX_SAFE_INTEGER,
  hint: 'a whole number small enough to hold exactly',
}

export const INPUT_TYPES = {
  string: {
    json: 'string',
    control: 'text',
    ownFields: { pattern: 'optional', maxLength: 'optional' },
    noun: 'text',
    checks: [NO_NUL, ONE_LINE, NO_DASH],
    checksInWords: 'One line that does not start with "-".',
    isPath: false,
    takesFreeText: true,
    takesMoreThan: (earlier) => earlier !== 'text',
  },
  text: {
    json: 'string',
    control: 'textarea',
    ownFields: { pattern: 'optional', maxLength: 'optional' },
    noun: 'text',
    checks: [NO_NUL],
    isPath: false,
    takesFreeText: true,
    takesMoreThan: () => true,
  },
  integer: {
    json: 'integer',
    control: 'number',
    ownFields: { minimum: 'optional', maximum: 'optional' },
    noun: 'a whole number',
    checks: [SAFE_INTEGER],
    isPath: false,
    takesFreeText: false,
    takesMoreThan: (earlier) => earlier === 'choice',
  },
  number: {
    json: 'number',
    control: 'number',
    ownFields: { minimum: 'optional', maximum: 'optional' },
    noun: 'a number',
    checks: [],
    isPath: false,
    takesFreeText: false,
    takesMoreThan: (earlier) => earlier === 'choice' || earlier === 'integer',
  },
  boolean: {
    json: 'boolean',
    control: 'checkbox',
    ownFields: {},
    noun: 'true or false',
    checks: [],
    isPath: false,
    takesFreeText: false,
    takesMoreThan: () => false,
  },
  choice: {
    json: 'string',
    control: 'select',
    ownFields: { options: 'required' },
    noun: 'one of its options',
    checks: [],
    isPath: false,
    takesFreeText: false,
    takesMoreThan: () => false,
  },
  path: {
    json: 'string',
    control: 'text',
    ownFields: { exists: 'optional', outside: 'optional' },
    noun: 'a path',
    checks: [{ minLength: 1, hint: 'a path' }, NO_NUL],
    checksInWords: 'A path inside the repository, relative to its root.',
    isPath: true,
    takesFreeText: true,
    takesMoreThan: (earlier) => earlier === 'choice',
  },
  environment: {
    json: 'string',
    control: 'select',
    ownFields: { options: 'optional' },
    noun: 'the name of an environment',
    checks: [],
    isPath: false,
    isEnvironment: true,
    takesFreeText: false,
    takesMoreThan: () => true,
  },
} satisfies { [Type in InputType]: InputTraits<OwnFieldOf<Type>> & { json: JsonOfScalarOf<Type> } }

/** An actions.json may name a type that this version lacks. That type is treated as `string`. */
export function traitsOf({ type }: { type: string }): InputTraits {
  return INPUT_TYPES[Object.hasOwn(INPUT_TYPES, type) ? (type as InputType) : 'string']
}

/** A switch is given as `--name` or `--no-name`, with no value after it. */
export function isSwitch(input: { type: string }): boolean {
  return traitsOf(input).json === 'boolean'
}
