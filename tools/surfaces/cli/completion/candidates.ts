import type { Action, Arg } from '../../../catalog/action.js'
import { argsFor } from '../../../catalog/environments.js'
import { isSwitch } from '../../../catalog/input-types.js'
import { COMMAND_WORDS, flagName, idFromTyped } from '../../../catalog/names.js'
import { findCommand, nameOf, takesInputs, type Command } from '../command.js'
import { COMMANDS, RUN_BY_ID_ALONE } from '../commands.js'
import {
  oneOf,
  runnableIds,
  VALUES,
  valuesOfInput,
  type Candidate,
  type Offer,
  type Repository,
  type Values,
} from './values.js'

interface Flag extends Candidate {
  takesValue: boolean
  values?: Values
}

/** What may stand where `typed` is, after the words `before`. Of `--flag=value`, only the value. */
export async function candidates(
  repository: Repository,
  before: string[],
  typed: string,
): Promise<Offer> {
  const subcommands = nextCommandWords(before)
  if (before.length === 0) {
    const ids = await runnableIds(repository, typed)
    return matching(
      [...subcommands, ...ids.filter(({ word }) => !COMMAND_WORDS.includes(word))],
      typed,
    )
  }
  const named = findCommand(COMMANDS, before)
  const command =
    named ??
    (findAction(repository, before[0]) && !COMMAND_WORDS.includes(before[0]!)
      ? RUN_BY_ID_ALONE
      : undefined)
  if (!command) return matching(subcommands, typed)

  const words = named ? before.slice(nameOf(named).length) : before
  const own = flagsOfCommand(command)
  const [id = ''] = takesInputs(command) ? positionalsIn(words, own) : []
  const action = findAction(repository, id)
  const flags = [...flagsOfAction(action), ...own]
  const offer = async (values: Values | undefined, start: string): Promise<Offer> => {
    const offered = (await values?.(repository, start)) ?? []
    return offered === 'files' ? offered : matching(offered, start)
  }

  if (words.includes('--')) {
    const rest = action?.args.find((arg) => arg.rest)
    return rest?.options ? offer(valuesOfInput(rest), typed) : 'files'
  }
  const [, name, value = ''] = /^(--[^=]*)=(.*)$/s.exec(typed) ?? []
  if (name) return offer(flags.find(({ word }) => word === name)?.values, value)
  if (typed.startsWith('-')) return matching(flags, typed)
  const waiting = flags.find(({ word, takesValue }) => takesValue && word === words.at(-1))
  if (waiting) return offer(waiting.values, typed)

  if (action) {
    const next = nextBareWord(repository, action, words, positionalsIn(words, flags).slice(1))
    if (next) return offer(valuesOfInput(next), typed)
    const takesMoreIds =
      nameOf(command).join(' ') === 'run' &&
      !flagsOfAction(action).some(({ word }) => isGiven(word, words))
    return matching(
      [...(takesMoreIds ? await runnableIds(repository, typed) : []), ...flags],
      typed,
    )
  }
  const slot = command.usage.match(/[<[]\w+[>\]]/g)?.[positionalsIn(words, flags).length]
  const offered = await offer(slot ? valuesOf(command, slot) : undefined, typed)
  if (offered === 'files') return offered
  return matching([...subcommands, ...offered, ...(slot ? [] : flags)], typed)
}

function findAction({ actions }: Repository, typed = ''): Action | undefined {
  const name = idFromTyped(typed)
  const action = actions.find(({ id, aliases }) => id === name || aliases?.includes(name))
  return action && { ...action, args: argsFor(action, 'cli') }
}

function isGiven(flag: string, words: string[]): boolean {
  return words.some((word) => word.split('=')[0] === flag)
}

/** The positional input that the next bare word goes to, after the words `bare`. */
function nextBareWord(
  repository: Repository,
  first: Action,
  words: string[],
  bare: string[],
): Arg | undefined {
  const openOf = (action: Action | undefined): Arg[] =>
    (action?.args ?? []).filter(
      ({ name, positional, list }) =>
        positional && (list || !isGiven(`--${flagName(name)}`, words)),
    )
  let open = openOf(first)
  for (const word of bare) {
    const action = findAction(repository, word)
    if (action && !action.internal) open = openOf(action)
    else if (!open[0]?.list) open.shift()
  }
  return open[0]
}

function matching(all: Candidate[], typed: string): Candidate[] {
  return all.filter(({ word }) => word.startsWith(typed))
}

function nextCommandWords(before: string[]): Candidate[] {
  const found = new Map<string, Candidate>()
  for (const command of COMMANDS) {
    const name = nameOf(command)
    const word = name[before.length]
    if (word === undefined || before.some((each, index) => each !== name[index])) continue
    if (word === name.at(-1)) found.set(word, { word, description: command.describe })
    else if (!found.has(word)) found.set(word, { word })
  }
  return [...found.values()]
}

function positionalsIn(words: string[], flags: Flag[]): string[] {
  const isValue = (index: number): boolean =>
    flags.some(({ word, takesValue }) => takesValue && word === words[index - 1])
  return words.filter((word, index) => !word.startsWith('-') && !isValue(index))
}

function valuesOf(command: Command, slot: string): Values | undefined {
  return VALUES[`${nameOf(command).join(' ')} ${slot}`] ?? VALUES[slot]
}

function flagsOfCommand(command: Command): Flag[] {
  const flags = Object.entries(command.flags).map(([name, flag]) => ({
    word: flag.default === true ? `--no-${name}` : `--${name}`,
    description: flag.describe,
    takesValue: flag.type !== 'boolean',
    values: flag.choices ? oneOf(flag.choices) : valuesOf(command, `--${name}`),
  }))
  return [...flags, { word: '--help', description: 'Show help', takesValue: false }]
}

function flagsOfAction(action: Action | undefined): Flag[] {
  return (action?.args ?? []).flatMap((arg) => {
    const { name, description } = arg
    const flag = { word: `--${flagName(name)}`, description, takesValue: !isSwitch(arg) }
    const canBeOff = isSwitch(arg) && arg.default !== false
    return [
      { ...flag, values: valuesOfInput(arg) },
      ...(canBeOff ? [{ ...flag, word: `--no-${flagName(name)}` }] : []),
    ]
  })
}
