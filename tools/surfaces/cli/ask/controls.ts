import { autocomplete, confirm, multiline, multiselect, select, text } from '@clack/prompts'
import { checkInputs } from '../../../api/inputs.js'
import { visible } from '../../../base/visible.js'
import type { Action, Arg } from '../../../catalog/action.js'
import { isSwitch, traitsOf } from '../../../catalog/input-types.js'
import { flagName } from '../../../catalog/names.js'
import { Failure } from '../../../define/failure.js'
import type { InputScalar, InputValue } from '../../../define/inputs.js'
import { oneLine } from '../output.js'
import { fromTyped } from '../read-flags.js'
import { answerTo, ON_STDERR } from './answer.js'
import { pathsStartingWith } from './paths.js'

export interface Asking {
  root: string
  action: Action
  /** Where the command was typed: `""` or `"src/"`. */
  cwd: string
  signal: AbortSignal | undefined
}

export async function askFor(arg: Arg, asking: Asking): Promise<InputValue> {
  const message = `--${flagName(arg.name)}  ${oneLine(arg.description)}`
  const common = { ...ON_STDERR, signal: asking.signal, message }
  if (arg.options) {
    const options = arg.options.map((value) => ({ value, label: visible(value) }))
    if (arg.list) return answerTo(multiselect({ ...common, options }))
    return answerTo(select({ ...common, options }))
  }
  if (arg.list) return askForList(arg, message, asking)
  if (isSwitch(arg)) return answerTo(confirm({ ...common, initialValue: false }))
  return fromTyped(arg, await askForText(arg, message, asking, { mayBeEmpty: false }), asking.cwd)
}

async function askForList(arg: Arg, title: string, asking: Asking): Promise<InputValue> {
  const values: InputScalar[] = []
  for (;;) {
    const mayBeEmpty = values.length > 0
    const message = `${title} (value ${values.length + 1}${mayBeEmpty ? '; empty ends the list' : ''})`
    const typed = await askForText(arg, message, asking, { mayBeEmpty })
    if (typed === '') return values
    values.push(fromTyped(arg, typed, asking.cwd))
  }
}

function askForText(
  arg: Arg,
  message: string,
  asking: Asking,
  { mayBeEmpty }: { mayBeEmpty: boolean },
): Promise<string> {
  const validate = (typed: unknown): Promise<string | undefined> | string | undefined => {
    if (typeof typed === 'string' && typed !== '') return faultOf(arg, typed, asking)
    return mayBeEmpty ? undefined : 'It is required.'
  }
  const common = { ...ON_STDERR, signal: asking.signal, message, validate }
  if (traitsOf(arg).control === 'textarea') {
    // Without the button an empty line submits, and the rest of a pasted text goes to the shell.
    const withHint = `${message} (Tab, then Enter, submits)`
    return answerTo(multiline({ ...common, message: withHint, showSubmit: true }))
  }
  if (!traitsOf(arg).isPath) return answerTo(text(common))
  return answerTo(
    autocomplete<string>({
      ...common,
      maxItems: 8,
      completeOnTab: true,
      filter: () => true,
      options() {
        // What is typed comes first, so that Enter never takes a longer name for it.
        const paths = new Set([this.userInput, ...pathsStartingWith(this.userInput)])
        return [...paths].map((value) => ({ value, label: visible(value) }))
      },
    }),
  )
}

/** What is wrong with a typed value, by the same check that the run will make. */
async function faultOf(arg: Arg, typed: string, asking: Asking): Promise<string | undefined> {
  const { root, action, cwd } = asking
  const alone = { ...action, args: [{ ...arg, list: false }] }
  const values = { [arg.name]: fromTyped(arg, typed, cwd) }
  let first: string | undefined
  try {
    await checkInputs(
      root,
      alone,
      { values, byPerson: true },
      (_, fault) => (first ??= `It ${fault}`),
    )
    return undefined
  } catch (error) {
    if (!(error instanceof Failure)) throw error
    return visible(first ?? error.message)
  }
}
