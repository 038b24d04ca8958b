import type { Action } from '../../catalog/action.js'
import { flagName } from '../../catalog/names.js'
import { programName } from './program-name.js'

/** `ops run copy <from> [to...] [flags]` */
export function usageOf({ id, args }: Action): string {
  const words = args
    .filter(({ positional }) => positional)
    .map(({ name, list, required }) => {
      const word = `${flagName(name)}${list ? '...' : ''}`
      return required ? `<${word}>` : `[${word}]`
    })
  const rest = args.filter((arg) => arg.rest).map(({ name }) => `[-- ${name}...]`)
  return [programName(), 'run', id, ...words, '[flags]', ...rest].join(' ')
}
