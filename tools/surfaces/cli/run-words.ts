// The words that follow "ops run <id>", as the actions to run and their inputs.
import { didYouMean } from '../../base/suggest.js'
import { quote } from '../../base/text.js'
import type { Action } from '../../catalog/action.js'
import { TYPED_ID_PATTERN } from '../../catalog/names.js'
import type { ScriptStore } from '../../catalog/script-store.js'
import type { Named } from './bare-words.js'
import { isBare, readInputFlags } from './read-flags.js'
import { isTakenBy, OWN_RUN_FLAGS, takeYieldingFlags } from './run-arguments.js'

export interface RunWords {
  /** With a problem, only the first. */
  named: Named[]
  problems: string[]
  flags: ReturnType<typeof takeYieldingFlags>['flags']
}

/** Tells, before any script is loaded, that most command lines name only one action. */
export function mayNameSeveral(words: readonly string[]): boolean {
  const flags = words.filter((word) => !isBare(word))
  return flags.every(isOwnFlag) && words.some((word) => TYPED_ID_PATTERN.test(word))
}

/** `cwd` is where the words were typed: `""` or `"src/"`. */
export async function readRunWords(
  store: ScriptStore,
  action: Action,
  words: string[],
  cwd: string,
): Promise<RunWords> {
  const { flags, inputWords } = takeYieldingFlags(action, words)
  const read = readInputFlags(action, inputWords, cwd)
  if (read.bare.length + read.literal.length === 0) {
    return { named: [{ action, values: read.values }], problems: read.problems, flags }
  }
  const { readBareWords } = await import('./bare-words.js')
  const { named, problems: ofWords } = await readBareWords(store, action, read, cwd)
  const inputFlag =
    inputWords.find((word) => !isBare(word)) ??
    Object.keys(flags)
      .filter((flag) => named.some((each) => isTakenBy(each.action, flag)))
      .map((flag) => `--${flag}`)[0]
  const problems =
    named.length > 1 && inputFlag
      ? [amongSeveral(inputFlag, named)]
      : [...read.problems, ...ofWords]
  return { named: problems.length > 0 ? named.slice(0, 1) : named, problems, flags }
}

function isOwnFlag(word: string): boolean {
  return Object.hasOwn(OWN_RUN_FLAGS, nameOfFlag(word))
}

function nameOfFlag(word: string): string {
  return word.slice(2).split('=')[0]!
}

function amongSeveral(word: string, named: readonly Named[]): string {
  const name = nameOfFlag(word)
  const isInput = name === '' || named.some(({ action }) => isTakenBy(action, name))
  const nearest = isInput ? '' : didYouMean(name, Object.keys(OWN_RUN_FLAGS)).replace('"', '"--')
  const ids = named.map(({ action }) => action.id).join(', ')
  return (
    `${quote(word.split('=')[0])} cannot go with several ids (${ids}).` +
    (nearest || ' To give an input by its flag, run that action by itself.')
  )
}
