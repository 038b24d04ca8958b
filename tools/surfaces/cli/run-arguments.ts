import { readBoolean } from '../../api/inputs.js'
import type { Action } from '../../catalog/action.js'
import { flagName } from '../../catalog/names.js'
import { UsageError } from './usage-error.js'

export const OWN_RUN_FLAGS = {
  inputs: {
    type: 'string',
    requiresArg: true,
    describe: 'A JSON file of inputs, or - for stdin. Flags win over it',
  },
  json: { type: 'boolean', describe: 'Print the Result, and nothing else' },
  yes: { type: 'boolean', describe: 'Approve the run without being asked' },
  resume: {
    type: 'string',
    requiresArg: true,
    describe: "A workflow's failed run: skip the steps that succeeded in it",
  },
  plan: { type: 'boolean', describe: 'Show what would run and be asked, and run nothing' },
  remote: { type: 'boolean', describe: 'Run it on GitHub Actions, and wait for it' },
  force: { type: 'boolean', describe: 'Run, whatever the cache holds' },
  'all-files': { type: 'boolean', describe: 'Give "staged" steps every tracked file that matches' },
  'exit-code': { type: 'boolean', describe: 'When a command fails, exit with its status, not 1' },
} as const

/** An input may have one of these names, and then the flag is the input's. */
const YIELDING_FLAGS = ['exit-code', 'force', 'all-files'] as const
type YieldingFlag = (typeof YIELDING_FLAGS)[number]

export interface SplitArguments {
  /** For yargs. */
  own: string[]
  id?: string
  inputWords: string[]
  wantsHelp: boolean
}

/**
 * Keeps the flags of an action's inputs away from yargs. They are known only once the action is
 * loaded, and yargs would alter them: it drops quotes, and reads `--force=yes` as false.
 */
export function splitRunArguments(words: string[]): SplitArguments {
  const split: SplitArguments = { own: [], inputWords: [], wantsHelp: false }
  const rest = [...words]
  let id: string | undefined
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const [, name = '', equals] = /^--([^=]+)(=)?/.exec(word) ?? []
    if (word === '--') {
      split.inputWords = split.inputWords.concat(word, rest.splice(0))
    } else if (word === '--help' || word === '-h') {
      split.wantsHelp = true
    } else if (
      Object.hasOwn(OWN_RUN_FLAGS, name) &&
      !YIELDING_FLAGS.some((flag) => flag === name)
    ) {
      const takesValue = OWN_RUN_FLAGS[name as keyof typeof OWN_RUN_FLAGS].type === 'string'
      if (takesValue) split.own.push(equals ? word : `${word}=${rest.shift() ?? ''}`)
      else split.own.push(`--${name}=${equals ? readSwitch(name, word) : true}`)
    } else if (id === undefined && !word.startsWith('-')) {
      id = word
    } else {
      split.inputWords.push(word)
    }
  }
  // yargs reads a last word "help" as a request for help, though it may be an id.
  if (id !== undefined) return { ...split, id, own: ['id', ...split.own] }
  return split.wantsHelp ? { ...split, own: ['--help'] } : split
}

/** Whether a flag of ours belongs to an input of this action. */
export function isTakenBy({ args }: Action, flag: string): boolean {
  return args.some(({ name }) => flagName(name) === flag)
}

/** Takes our yielding flags out of the words for the inputs, once the action is known. */
export function takeYieldingFlags(
  action: Action,
  words: string[],
): { flags: Partial<Record<YieldingFlag, boolean>>; inputWords: string[] } {
  const flags: Partial<Record<YieldingFlag, boolean>> = {}
  const end = words.includes('--') ? words.indexOf('--') : words.length
  const inputWords = words.filter((word, index) => {
    const flag = YIELDING_FLAGS.find((name) => word.split('=')[0] === `--${name}`)
    if (!flag || index > end || isTakenBy(action, flag)) return true
    const value = word.includes('=') ? readBoolean(word.slice(flag.length + 3)) : true
    flags[flag] = value
    return value === undefined
  })
  return { flags, inputWords }
}

function readSwitch(name: string, word: string): boolean {
  const value = readBoolean(word.slice(name.length + 3))
  if (value === undefined) throw new UsageError(`--${name} takes true or false, or no value.`)
  return value
}
