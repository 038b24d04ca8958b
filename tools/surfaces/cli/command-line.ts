import yargs, { type Argv } from 'yargs'
import { didYouMean } from '../../base/suggest.js'
import { canAsk } from './ask/can-ask.js'
import { findCommand, nameOf, takesInputs, type Command } from './command.js'
import { COMMANDS } from './commands.js'
import { programName } from './program-name.js'
import { splitRunArguments } from './run-arguments.js'
import { UsageError } from './usage-error.js'

/** This package's version, filled in by the build. */
declare const VERSION: string

/** Resolves to the exit code. */
export async function runCommandLine(typed: string[]): Promise<number> {
  if (typed[0] === '__complete') {
    return (await import('./commands/complete.js')).complete(typed.slice(1))
  }
  if (typed.length === 0 && canAsk()) return (await import('./commands/pick.js')).pick()
  const argv = typed.length === 0 ? ['list'] : typed
  const command = findCommand(COMMANDS, argv)
  if (!command) return showOverview(argv)

  const words = argv.slice(nameOf(command).length)
  const { own, ...forAction } = splitArguments(command, words)
  const options = parse(command, own)
  return options ? command.run({ ...options, ...forAction }) : 0
}

/** yargs gets only `own`. The rest is for an action, and must reach it as it was given. */
function splitArguments(command: Command, words: string[]): { own: string[]; args?: string[] } {
  if (takesInputs(command)) return splitRunArguments(words)
  const name = nameOf(command).join(' ')
  return name === 'hooks run' ? { own: words.slice(0, 1), args: words.slice(1) } : { own: words }
}

/** Undefined if yargs has answered `--help`. */
function parse(command: Command, words: string[]): object | undefined {
  const name = nameOf(command).join(' ')
  const positionals = command.usage.slice(name.length)
  let options: object | undefined
  // As the default command of a parser of its own: for any other, yargs lays out the help text on
  // every call, which takes longer than a whole run.
  baseParser(`${programName()} ${name}`, words)
    .command(
      `$0${positionals}`,
      command.describe,
      (parser) => {
        for (const [word] of positionals.matchAll(/\w+/g)) {
          // Without nargs, yargs takes a lone - for a flag and drops it.
          parser.positional(word, { type: 'string' }).nargs(word, 1)
        }
        return parser.options(command.flags)
      },
      (parsed) => void (options = parsed),
    )
    .version(false)
    .parseSync()
  return options
}

function showOverview(argv: string[]): number {
  const [first = ''] = argv
  const ops = programName()
  const names = COMMANDS.map((command) => nameOf(command).join(' '))
  const family = names.filter((name) => name.startsWith(`${first} `))
  const asksForHelp = argv.some((word) => ['help', '--help', '-h'].includes(word))
  if (!asksForHelp && !first.startsWith('-')) {
    if (family.length > 0) {
      throw new UsageError(`Choose one of: ${ops} ${family.join(`, ${ops} `)}.`)
    }
    const next = didYouMean(first, names) || ` To run an action: ${ops} run ${first}`
    throw new UsageError(`There is no command "${first}".${next}`)
  }
  const parser = baseParser(ops, asksForHelp ? ['--help'] : argv)
    .usage(`${ops} <command>`)
    .version(VERSION)
  for (const { usage, describe } of COMMANDS) parser.command(usage, describe)
  parser.parseSync()
  return 0
}

function baseParser(name: string, words: string[]): Argv {
  return yargs(words)
    .scriptName(name)
    .locale('en')
    .alias('help', 'h')
    .parserConfiguration({
      'parse-numbers': false,
      'parse-positional-numbers': false,
      'duplicate-arguments-array': false,
      'dot-notation': false,
    })
    .strict()
    .exitProcess(false)
    .fail((message) => {
      throw new UsageError(`${message}. See "${name} --help".`)
    })
}
