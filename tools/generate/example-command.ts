import type { Action } from '../catalog/action.js'
import { flagName } from '../catalog/names.js'
import { LAUNCHER } from '../catalog/paths.js'
import type { InputValues } from '../define/inputs.js'
import { shellWord } from './shell.js'

/** The shortest command that runs an action, with a placeholder for each required input. */
export function exampleCommand(action: Action): string {
  const flags = action.args.filter((arg) => arg.required).map((arg) => placeholderFor(arg.name))
  return [LAUNCHER, 'run', action.id, ...flags].join(' ')
}

export function placeholderFor(input: string): string {
  return `--${flagName(input)}=<${flagName(input)}>`
}

/** The command that repeats a call, from the root. */
export function commandFor(action: Action, inputs: InputValues): string {
  const entries = Object.entries(inputs).filter(([name, value]) => {
    const { default: usual } = action.args.find((arg) => arg.name === name) ?? {}
    return JSON.stringify(value) !== JSON.stringify(usual)
  })
  const start = `${LAUNCHER} run ${action.id}`
  // An empty flag means "not given", so only JSON can give an empty text or list.
  if (entries.some(([, value]) => [value].flat().includes('') || [value].flat().length === 0)) {
    return `${start} --inputs <(printf %s ${shellWord(JSON.stringify(Object.fromEntries(entries)))})`
  }
  const flags = entries.flatMap(([name, value]) =>
    [value].flat().map((each) => `--${flagName(name)}=${shellWord(String(each))}`),
  )
  return [start, ...flags].join(' ')
}
