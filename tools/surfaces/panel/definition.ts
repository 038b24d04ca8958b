import { basicRedactor } from '../../api/masks.js'
import type { Json } from '../../base/json.js'
import type { Action } from '../../catalog/action.js'

/** A script may hold a password: in `env`, in a command, in a step, or as an input's default. */
export function maskedDefinition({ args, steps, ...fields }: Action): Action {
  const redactor = basicRedactor()
  // Value by value, or all under a name such as "secrets" would be taken for a secret.
  const maskEach = <Fields extends object>(all: Fields): Fields =>
    Object.fromEntries(
      Object.entries(all).map(([name, value]) => [name, value && redactor.json(value as Json)]),
    ) as Fields
  return {
    ...maskEach(fields),
    steps: steps && maskEach(steps),
    args: args.map((arg) => {
      const [shown] = Object.values(
        redactor.json({ [arg.name]: arg.default as Json })!,
      ) as unknown[]
      return { ...arg, default: shown as typeof arg.default }
    }),
  }
}
