import { idFromTyped } from '../names.js'
import { COMMAND, either, FLAG, FUNCTION, listOf, mapOf, TEXT, VARIABLES } from '../schema/parts.js'
import { isFunction } from '../schema/unlike-json.js'
import { COMPUTED, type Step } from '../step.js'
import { optIn, storeFields, type FieldTable } from './field.js'

const GLOBS = either(listOf(TEXT, 'a list of globs', 1), TEXT, 'a glob or a list of globs')

const orComputed = <Value>(value: Value): Value | typeof COMPUTED =>
  isFunction(value) ? COMPUTED : value

export const STEP_FIELDS = {
  uses: {
    about: 'The id of an action or a workflow. For a step with command or run: <workflow>.<step>.',
    schema: TEXT,
    store: idFromTyped,
    fallback: ({ inlineId }) => inlineId,
  },
  with: {
    about: 'Its inputs, or "computed" for a function.',
    schema: {
      type: 'object',
      hint: 'an object of inputs, or a function that gives one',
      stored: { anyOf: [{ type: 'object' }, { const: COMPUTED }] },
    },
    takesFunction: true,
    store: orComputed,
  },
  needs: {
    about: 'The steps that must finish first.',
    schema: listOf(TEXT, 'a list of step names'),
    fallback: () => [],
  },
  if: {
    about: 'Whether it runs, or "computed" for a function.',
    schema: {
      ...either(FLAG, FUNCTION, 'true, false or a function'),
      stored: { enum: [true, false, COMPUTED] },
    },
    takesFunction: true,
    store: orComputed,
  },
  always: optIn('It runs even after a step that it needs has failed.'),
  continueOnError: optIn('Its failure fails neither the workflow nor the steps that need it.'),
  confirm: {
    about: 'A person must approve when the workflow gets here. "computed" for a function.',
    schema: {
      ...either(
        FLAG,
        either(TEXT, FUNCTION),
        'true, false, a question, or a function that gives one',
      ),
      stored: { anyOf: [{ const: true }, { type: 'string' }] },
    },
    takesFunction: true,
    store: (confirm) => orComputed(confirm) || undefined,
  },
  staged: {
    about: 'From a list input to the globs of the staged files that it gets.',
    schema: { ...mapOf(GLOBS, 'an object that maps inputs to globs'), minProperties: 1 },
  },
  fix: optIn('What it changes is staged.'),
  command: { about: "The step's own command.", schema: COMMAND },
  run: {
    about: '"computed" if the step has a function of its own.',
    schema: { ...FUNCTION, stored: { const: COMPUTED } },
    takesFunction: true,
    store: () => COMPUTED,
  },
  cwd: { about: 'Where its own command or function runs.', schema: TEXT },
  env: { about: 'Extra variables for its own command or function.', schema: VARIABLES },
  matrix: {
    about: 'Lists by name, or "computed" for a function. It runs once for each combination.',
    schema: {
      type: 'object',
      hint: 'an object of lists, or a function that gives one',
      stored: { anyOf: [{ type: 'object' }, { const: COMPUTED }] },
    },
    takesFunction: true,
    store: orComputed,
  },
} satisfies FieldTable<Step, Step, { inlineId: string }>

/** From a step that has passed the schema. */
export function toStep(written: Step, inlineId: string): Step {
  const { uses, needs, ...others } = storeFields(STEP_FIELDS, written, { inlineId })
  // actions.json has `needs` before `with`, and messages list them the other way round.
  return { uses, needs, ...others } as Step
}
