import { expect, it } from 'vitest'
import { COMMANDS } from '../../../tools/surfaces/cli/commands.js'
import { parse } from '../../../tools/surfaces/cli/parser.js'
import { readPlainWords } from '../../../tools/surfaces/cli/plain-words.js'

const WORDS = ['a', 'db:seed/x-1.2', '007', 'true', 'help', '-', '"a"', '--json=true', '--yes=true']
const LINES = [[], ...WORDS.flatMap((word) => [[word], [word, '1e3'], ['a', word]])]

it.each(COMMANDS)('reads the plain lines of "$usage" as yargs does', (command) => {
  const plain = LINES.filter((words) => readPlainWords(command, words))
  expect(plain).not.toEqual([])
  for (const words of plain) {
    // yargs adds `_`, `$0` and a second spelling with dashes, which no command reads.
    const named = Object.entries(parse(command, words) ?? {}).filter(([key]) => !/[_$-]/.test(key))
    expect(readPlainWords(command, words), words.join(' ')).toEqual(Object.fromEntries(named))
  }
})
