// What follows "/ops": an id, then its inputs as for "ops run", or as one JSON object.
import type { GivenInputs } from '../../../api/inputs.js'
import { quote } from '../../../base/text.js'
import type { Action } from '../../../catalog/action.js'
import type { InputScalar } from '../../../define/inputs.js'
import { parseBash, wordsOf } from '../../../process/bash/syntax.js'
import { fromTyped, readInputFlags } from '../../cli/read-flags.js'
import { parseJsonInputs } from '../../cli/read-json.js'
import { splitRunArguments, takeYieldingFlags } from '../../cli/run-arguments.js'
import { UsageError } from '../../cli/usage-error.js'

export interface TypedLine {
  id: string | undefined
  wantsHelp?: boolean
  wantsJson?: boolean
  resume?: string
  readInputs: (action: Action) => GivenInputs
}

const IN_A_TERMINAL = 'Use it with ".ops/ops run" in a terminal.'
const NOT_HERE: Record<string, string> = {
  yes: 'Harness asks for each approval.',
  inputs: 'Write the JSON after the id.',
  plan: IN_A_TERMINAL,
  remote: IN_A_TERMINAL,
}

/** `cwd` is the conversation's folder in the repository: `""` or `"src/"`. */
export async function readTypedLine(line: string, cwd: string): Promise<TypedLine> {
  const [, idBeforeJson, json] = /^\s*(\S+?)\s*(\{.*)$/s.exec(line) ?? []
  if (json !== undefined && !idBeforeJson?.startsWith('-')) {
    const values = await parseJsonInputs(json, 'the command')
    return { id: idBeforeJson, readInputs: () => ({ values }) }
  }

  const { id, own, inputWords, wantsHelp } = splitRunArguments(splitWords(line))
  const valueOf = (flag: string): string | undefined =>
    own.findLast((word) => word.startsWith(`--${flag}=`))?.slice(flag.length + 3)
  for (const [flag, instead] of Object.entries(NOT_HERE)) {
    if (valueOf(flag) !== undefined) throw new UsageError(`/ops takes no --${flag}. ${instead}`)
  }
  if (id === undefined && inputWords.length > 0) {
    throw new UsageError(`${quote(inputWords[0]!)} needs an id before it. "/ops" lists them.`)
  }
  return {
    id,
    wantsHelp,
    wantsJson: valueOf('json') === 'true',
    resume: valueOf('resume'),
    readInputs: (action) => inputsIn(action, inputWords, cwd),
  }
}

/** Quotes work as in a shell. Nothing is expanded, and nothing else of a shell's is taken. */
function splitWords(line: string): string[] {
  const text = `ops ${line.trim()}`.trim()
  const { commands, errors } = parseBash(text)
  const command = commands[0]?.command
  const isPlain = command?.type === 'Command' && command.redirects.length === 0
  if (isPlain && command.end === text.length && !errors?.length) return wordsOf(command).slice(1)
  throw new UsageError(
    '/ops is no shell. Close each quote, and put a value in quotes if it holds one of ' +
      `; & | < > ( ) # ' " or a line break.`,
  )
}

function inputsIn(action: Action, words: string[], cwd: string): GivenInputs {
  const { flags, inputWords } = takeYieldingFlags(action, words)
  const { values, problems, bare, literal } = readInputFlags(action, inputWords, cwd)
  const open = action.args.filter(
    ({ name, positional, list }) => positional && (list || !Object.hasOwn(values, name)),
  )
  for (const word of [...bare, ...literal]) {
    const arg = open[0]?.list ? open[0] : open.shift()
    if (!arg) {
      problems.push(
        `${quote(word)} belongs to no flag, and /ops runs one action. ` +
          `"/ops ${action.id} --help" shows the flags.`,
      )
    } else if (word !== '') {
      const value = fromTyped(arg, word, cwd)
      values[arg.name] = arg.list ? [...((values[arg.name] ?? []) as InputScalar[]), value] : value
    }
  }
  return { values, problems, force: flags.force, allFiles: flags['all-files'] }
}
