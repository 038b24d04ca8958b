import type { Command } from './command.js'

const PLAIN_WORD = /^(?!help$)\w[\w:./-]*$/
const SWITCHED_ON = /^--([a-z]+)=true$/

/**
 * The options of a command line that leaves nothing to interpret, as yargs would give them. Most
 * runs have such a line, and so never load yargs. Undefined for any other line.
 */
export function readPlainWords({ usage, flags }: Command, words: string[]): object | undefined {
  const options: Record<string, unknown> = {}
  for (const [name, flag] of Object.entries(flags)) {
    const hasDefault = flag.default !== undefined
    // yargs gives a name with a dash in camel case too.
    if (flag.demandOption || (hasDefault && name.includes('-'))) return undefined
    if (hasDefault) options[name] = flag.default
  }
  const places = usage.split(' ').filter((word) => /^[<[]/.test(word))
  for (const word of words) {
    const name = SWITCHED_ON.exec(word)?.[1]
    if (name && flags[name]?.type === 'boolean' && !flags[name].conflicts) {
      options[name] = true
      continue
    }
    const place = places.shift()?.slice(1, -1)
    if (!place || !/^\w+$/.test(place) || !PLAIN_WORD.test(word)) return undefined
    options[place] = word
  }
  return places.some((place) => place.startsWith('<')) ? undefined : options
}
