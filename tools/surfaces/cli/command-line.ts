import { COMMAND_WORDS } from '../../catalog/names.js'
import { canAsk } from './ask/can-ask.js'
import { findCommand, nameOf, takesInputs, type Command } from './command.js'
import { COMMANDS, RUN_BY_ID_ALONE } from './commands.js'
import { readPlainWords } from './plain-words.js'
import { splitRunArguments } from './run-arguments.js'

/** Resolves to the exit code. */
export async function runCommandLine(typed: string[]): Promise<number> {
  if (typed[0] === '__complete') {
    return (await import('./commands/complete.js')).complete(typed.slice(1))
  }
  if (typed.length === 0 && canAsk()) return (await import('./commands/pick.js')).pick()
  const argv = typed.length === 0 ? ['list'] : typed
  const named = findCommand(COMMANDS, argv)
  const command = named ?? (startsWithId(argv) ? RUN_BY_ID_ALONE : undefined)
  if (!command) return (await import('./parser.js')).showOverview(argv)

  const words = named ? argv.slice(nameOf(named).length) : argv
  const { own, ...forAction } = splitArguments(command, words)
  const options = readPlainWords(command, own) ?? (await import('./parser.js')).parse(command, own)
  return options ? command.run({ ...options, ...forAction }) : 0
}

function startsWithId([first = '']: string[]): boolean {
  return !first.startsWith('-') && !COMMAND_WORDS.includes(first)
}

/** yargs gets only `own`. The rest is for an action, and must reach it as it was given. */
function splitArguments(command: Command, words: string[]): { own: string[]; args?: string[] } {
  if (takesInputs(command)) return splitRunArguments(words)
  // A reason needs no quotes.
  if (nameOf(command)[0] === 'deny' && /^[^-]/.test(words[1] ?? '')) {
    return { own: [words[0]!, words.slice(1).join(' ')] }
  }
  if (nameOf(command).join(' ') !== 'hooks run') return { own: words }
  // Only beside the hook's name: further on, the word is one of git's arguments.
  const at = words.slice(0, 2).findIndex((word) => /^--all-files(=|$)/.test(word))
  const others = words.filter((_, index) => index !== at)
  return { own: others.slice(0, 1).concat(words[at] ?? []), args: others.slice(1) }
}
