import type { InputDefinition, InputFields } from '../../define/inputs.js'
import type { Arg } from '../action.js'
import { INPUT_TYPES, type InputTraits } from '../input-types.js'
import { FLAG, listOf, NUMBER, oneOf, POSITIVE, TEXT, type Schema } from '../schema/parts.js'
import {
  optIn,
  schemaOf,
  storeFields,
  trueOrAbsent,
  type DescribedField,
  type FieldTable,
} from './field.js'

const TYPE = oneOf(...Object.keys(INPUT_TYPES))
const SCALAR = { $ref: '#/definitions/scalar' }

/** Every type of input has each of these, unless some types list it among their `ownFields`. */
export const INPUT_FIELDS = {
  type: {
    about: 'What kind of value it takes.',
    // INPUT checks the type, before it chooses that type's fields.
    schema: { stored: { enum: TYPE.enum } },
    required: true,
  },
  description: { about: 'What is needed to fill it in.', schema: TEXT, required: true },
  required: {
    about: 'False when it has a default.',
    schema: FLAG,
    store: (required, input) => required && input.default === undefined,
    fallback: () => false,
  },
  default: {
    about: 'Null when it has none.',
    // The rule limitsAndDefaultsAgree checks a default, as it checks a value in a call.
    schema: { stored: { anyOf: [{ type: 'null' }, SCALAR, { type: 'array', items: SCALAR }] } },
    fallback: () => null,
  },
  list: { about: 'It takes many values.', schema: FLAG, store: trueOrAbsent },
  rest: { about: 'It takes what follows -- on a command line.', schema: FLAG, store: trueOrAbsent },
  editor: { about: 'What an editor fills it with.', schema: oneOf('file', 'selectedText') },
  options: {
    about: 'The values of a choice, or the environments to choose from.',
    schema: { ...listOf(TEXT, 'a list of different texts', 1), uniqueItems: true },
  },
  pattern: { about: 'A regular expression.', schema: TEXT },
  maxLength: {
    about: 'The most characters that a value may have.',
    schema: { ...POSITIVE, stored: { type: 'integer', minimum: 0 } },
  },
  minimum: { about: 'The smallest value.', schema: NUMBER },
  maximum: { about: 'The largest value.', schema: NUMBER },
  exists: { about: 'The path must exist.', schema: FLAG, store: trueOrAbsent },
  positional: optIn('A person may give it as a bare word on a command line.'),
  outside: optIn('A person may give a path outside the repository.'),
} satisfies FieldTable<InputFields, Arg, InputDefinition>

const TYPES = Object.entries<InputTraits>(INPUT_TYPES)

function fieldsOfType({ ownFields }: InputTraits): Record<string, DescribedField> {
  const own = new Map(Object.entries(ownFields))
  const isCommon = (name: string): boolean => TYPES.every(([, type]) => !(name in type.ownFields))
  return Object.fromEntries(
    Object.entries<DescribedField>(INPUT_FIELDS)
      .filter(([name]) => own.has(name) || isCommon(name))
      .map(([name, field]) => [
        name,
        own.get(name) === 'required' ? { ...field, required: true } : field,
      ]),
  )
}

export const INPUT: Schema = {
  type: 'object',
  hint: 'an object with type and description',
  required: ['type'],
  properties: { type: TYPE },
  allOf: TYPES.map(([type, traits]) => ({
    if: { type: 'object', required: ['type'], properties: { type: { const: type } } },
    then: schemaOf(fieldsOfType(traits)),
  })),
}

export function toArg(name: string, input: InputDefinition): Arg {
  return { name, ...storeFields(INPUT_FIELDS, input, input) } as Arg
}
