// The inputs of a call from the command line: its words, then `--inputs`, then a person's answers.
import { relative } from 'node:path'
import type { GivenInputs } from '../../api/inputs.js'
import { isRecord } from '../../base/json.js'
import type { Action } from '../../catalog/action.js'
import type { ScriptStore } from '../../catalog/script-store.js'
import { withMissingInputs } from './ask/missing-inputs.js'
import { readJsonInputs } from './read-json.js'
import { readRunWords, type RunWords } from './run-words.js'

interface Typed {
  inputs?: string
  json?: boolean
  inputWords?: string[]
}

export function wordsFor(store: ScriptStore, action: Action, typed: Typed): Promise<RunWords> {
  return readRunWords(store, action, typed.inputWords ?? [], shellFolder(store))
}

/** For the action at `index` of those that the words name. */
export async function givenInputs(
  store: ScriptStore,
  { named, problems, flags }: RunWords,
  index: number,
  { inputs: file, json, signal }: Typed & { signal?: AbortSignal },
): Promise<GivenInputs> {
  const { action, values } = named[index]!
  const fromFile = file === undefined ? {} : await readJsonInputs(file)
  const given = { values: isRecord(fromFile) ? { ...fromFile, ...values } : fromFile, problems }
  const asking = { root: store.root, action, cwd: shellFolder(store), signal }
  return {
    ...(json || file === '-' ? given : await withMissingInputs(given, asking)),
    force: flags.force,
    allFiles: flags['all-files'],
  }
}

/** For a command that takes only one id. */
export async function inputsOfOne(
  store: ScriptStore,
  action: Action,
  typed: Typed & { signal?: AbortSignal },
): Promise<GivenInputs> {
  const words = await wordsFor(store, action, typed)
  const second = words.named[1]?.action.id
  const problems = second
    ? [`"${second}" is a second id, and this command takes one.`]
    : words.problems
  return givenInputs(store, { ...words, problems }, 0, typed)
}

/** `""` or `"src/"`. */
function shellFolder({ root }: ScriptStore): string {
  const folder = relative(root, process.cwd())
  return folder && `${folder}/`
}
