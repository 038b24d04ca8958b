import { isAbsolute } from 'node:path'
import { fromText, readBoolean } from '../../api/inputs.js'
import { didYouMean } from '../../base/suggest.js'
import { quote } from '../../base/text.js'
import type { Action, Arg } from '../../catalog/action.js'
import { isSwitch, traitsOf } from '../../catalog/input-types.js'
import { flagName } from '../../catalog/names.js'
import type { InputScalar, InputValues } from '../../define/inputs.js'
import { programName } from './program-name.js'
import { OWN_RUN_FLAGS } from './run-arguments.js'

export interface ReadFlags {
  values: InputValues
  problems: string[]
  /** The words that belong to no flag. */
  bare: string[]
  /** What follows `--` for the positional inputs, after the bare words. It is never an id. */
  literal: string[]
}

/** Not a flag. A negative number is a value. */
export function isBare(word: string): boolean {
  return !/^-[^\d.]/.test(word)
}

/** Reads inputs from the words of a command line. `cwd` is where it was typed: `""` or `"src/"`. */
export function readInputFlags(action: Action, words: string[], cwd: string): ReadFlags {
  const given = new Map<Arg, InputScalar[]>()
  const problems: string[] = []
  const bare: string[] = []
  let literal: string[] = []
  const argOf = (flag: string): Arg | undefined =>
    action.args.find(({ name }) => flag === flagName(name) || flag === name)
  const give = (arg: Arg, text: string): void => {
    given.set(arg, given.get(arg) ?? [])
    given.get(arg)?.push(fromTyped(arg, text, cwd))
  }

  for (let index = 0; index < words.length; index++) {
    const word = words[index]!
    const next = words[index + 1]
    if (word === '--') {
      const rest = words.slice(index + 1)
      const arg = action.args.find((candidate) => candidate.rest)
      if (arg && !arg.positional) for (const text of rest) give(arg, text)
      else if (action.args.some(({ positional }) => positional)) literal = rest
      else if (rest.length > 0) problems.push(`Nothing can follow --: no input has "rest: true".`)
      break
    }

    const [, flag = '', attached] = /^--([^=]+)(?:=(.*))?$/s.exec(word) ?? []
    const arg = argOf(flag)
    const negated = flag.startsWith('no-') ? argOf(flag.slice(3)) : undefined
    if (arg && attached !== undefined) {
      if (attached !== '') give(arg, attached)
    } else if (arg && isSwitch(arg)) {
      give(arg, 'true')
      if (next !== undefined && readBoolean(next) !== undefined) {
        problems.push(`Write --${flag}=${words[++index]}, with the equals sign.`)
      }
    } else if (arg) {
      const isValue = next !== undefined && isBare(next)
      if (!isValue) {
        problems.push(
          `--${flag} needs a value. For one that starts with -, write --${flag}=-value.`,
        )
      } else if (words[++index] !== '') give(arg, next)
    } else if (negated && isSwitch(negated) && attached === undefined) {
      give(negated, 'false')
    } else if (isBare(word)) {
      bare.push(word)
    } else {
      problems.push(unknownWord(action, word, flag))
    }
  }

  const entries = [...given].map(([arg, all]) => [
    arg.name,
    arg.list || all.length > 1 ? all : all[0],
  ])
  return { values: Object.fromEntries(entries) as InputValues, problems, bare, literal }
}

/** What a person typed in the folder `cwd`, as the input's type. */
export function fromTyped(arg: Arg, text: string, cwd: string): InputScalar {
  // Not path.resolve, which would fold `link/..` away before the link is followed.
  const isRelativePath = traitsOf(arg).isPath && text !== '' && !isAbsolute(text)
  return fromText(arg, isRelativePath ? `${cwd}${text}` : text)
}

function unknownWord({ id, args }: Action, word: string, flag: string): string {
  const help = ` "${programName()} run ${id} --help" shows the flags.`
  const passOn = args.some(({ rest }) => rest) ? ' To pass it on, put it after --.' : ''
  if (!flag) return `${quote(word)} belongs to no flag.${passOn || help}`
  const flags = [...args.map(({ name }) => flagName(name)), ...Object.keys(OWN_RUN_FLAGS)]
  const nearest = didYouMean(flag, flags).replace('"', '"--')
  return `${quote(`--${flag}`)} is not a flag of this action.${nearest + passOn || help}`
}
