import { canAsk } from './ask/can-ask.js'
import { findCommand, nameOf, takesInputs, type Command } from './command.js'
import { COMMANDS } from './commands.js'
import { readPlainWords } from './plain-words.js'
import { splitRunArguments } from './run-arguments.js'

/** Resolves to the exit code. */
export async function runCommandLine(typed: string[]): Promise<number> {
  if (typed[0] === '__complete') {
    return (await import('./commands/complete.js')).complete(typed.slice(1))
  }
  if (typed.length === 0 && canAsk()) return (await import('./commands/pick.js')).pick()
  const argv = typed.length === 0 ? ['list'] : typed
  const command = findCommand(COMMANDS, argv)
  if (!command) return (await import('./parser.js')).showOverview(argv)

  const words = argv.slice(nameOf(command).length)
  const { own, ...forAction } = splitArguments(command, words)
  const options = readPlainWords(command, own) ?? (await import('./parser.js')).parse(command, own)
  return options ? command.run({ ...options, ...forAction }) : 0
}

/** yargs gets only `own`. The rest is for an action, and must reach it as it was given. */
function splitArguments(command: Command, words: string[]): { own: string[]; args?: string[] } {
  if (takesInputs(command)) return splitRunArguments(words)
  const name = nameOf(command).join(' ')
  return name === 'hooks run' ? { own: words.slice(0, 1), args: words.slice(1) } : { own: words }
}
