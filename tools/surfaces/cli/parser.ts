// Reads a command line with yargs, which takes a fifth of a short run to load and set up.
import yargs, { type Argv } from 'yargs'
import { nameOf, type Command } from './command.js'
import { COMMANDS } from './commands.js'
import { programName } from './program-name.js'
import { UsageError } from './usage-error.js'

/** This package's version, filled in by the build. */
declare const VERSION: string

/** Undefined if yargs has answered `--help`. */
export function parse(command: Command, words: string[]): object | undefined {
  const name = nameOf(command).join(' ')
  const positionals = command.usage.slice(name.length)
  let options: object | undefined
  // As the default command of a parser of its own: for any other, yargs lays out the help text on
  // every call, which takes longer than a whole run.
  baseParser(`${programName()} ${name}`, words, positionals.includes('..'))
    .command(
      `$0${positionals}`,
      command.describe,
      (parser) => {
        for (const [word] of positionals.matchAll(/\w+(?=[>\]])/g)) {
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

export function showOverview(argv: string[]): number {
  const [first = ''] = argv
  const ops = programName()
  const names = COMMANDS.map((command) => nameOf(command).join(' '))
  const family = names.filter((name) => name.startsWith(`${first} `))
  const asksForHelp = argv.some((word) => ['help', '--help', '-h'].includes(word))
  if (!asksForHelp && family.length > 0) {
    throw new UsageError(`Choose one of: ${ops} ${family.join(`, ${ops} `)}.`)
  }
  const parser = baseParser(ops, asksForHelp ? ['--help'] : argv)
    .usage(`${ops} <command>\n${ops} <id>...  is short for "${ops} run <id>..."`)
    .version(VERSION)
  for (const { usage, describe } of COMMANDS) parser.command(usage, describe)
  parser.parseSync()
  return 0
}

/** yargs reads several bare words as one flag that is repeated. */
function baseParser(name: string, words: string[], takesSeveral = false): Argv {
  return yargs(words)
    .scriptName(name)
    .locale('en')
    .alias('help', 'h')
    .parserConfiguration({
      'parse-numbers': false,
      'parse-positional-numbers': false,
      'duplicate-arguments-array': takesSeveral,
      'dot-notation': false,
    })
    .strict()
    .exitProcess(false)
    .fail((message) => {
      throw new UsageError(`${message}. See "${name} --help".`)
    })
}
