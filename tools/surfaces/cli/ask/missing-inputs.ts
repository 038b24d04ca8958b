import { checkInputs, type GivenInputs } from '../../../api/inputs.js'
import { isRecord } from '../../../base/json.js'
import type { Arg } from '../../../catalog/action.js'
import { Failure } from '../../../define/failure.js'
import type { InputValue } from '../../../define/inputs.js'
import { canAsk } from './can-ask.js'
import type { Asking } from './controls.js'

/** Asks a person for the required inputs that were not given. */
export async function withMissingInputs(given: GivenInputs, asking: Asking): Promise<GivenInputs> {
  const { root, action } = asking
  const { values } = given
  if (!isRecord(values)) return given
  const isMissing = ({ name, required }: Arg): boolean =>
    required && (!Object.hasOwn(values, name) || values[name] === null)
  const missing = action.args.filter(isMissing)
  if (missing.length === 0 || !canAsk()) return given

  try {
    const args = action.args.map((arg) => ({ ...arg, required: false }))
    await checkInputs(root, { ...action, args }, { ...given, byPerson: true })
  } catch (error) {
    // The inputs that were given are already wrong, so asking for the rest would be wasted.
    if (error instanceof Failure) return given
    throw error
  }
  const { askFor } = await import('./controls.js')
  const answers: Record<string, InputValue> = {}
  for (const arg of missing) answers[arg.name] = await askFor(arg, asking)
  return { values: { ...values, ...answers } }
}
