// What the bare words after an id are: its positional inputs, or further ids.
import { checkInputs } from '../../api/inputs.js'
import { didYouMean } from '../../base/suggest.js'
import { quote } from '../../base/text.js'
import type { Action, Arg } from '../../catalog/action.js'
import { findAlias, searchAliases, type ScriptFiles } from '../../catalog/aliases.js'
import { traitsOf } from '../../catalog/input-types.js'
import { listScripts, loadAction, offeredIds } from '../../catalog/load-action.js'
import { flagName, idFromTyped, TYPED_ID_PATTERN } from '../../catalog/names.js'
import type { ScriptStore } from '../../catalog/script-store.js'
import { Failure } from '../../define/failure.js'
import type { InputScalar, InputValues } from '../../define/inputs.js'
import { programName } from './program-name.js'
import { fromTyped, type ReadFlags } from './read-flags.js'

/** One id of a command line, with the inputs that were given to it. */
export interface Named {
  action: Action
  values: InputValues
}

/** `cwd` is where the words were typed. The first of `named` is `first`, with its flags' values too. */
export async function readBareWords(
  store: ScriptStore,
  first: Action,
  { values, bare, literal }: ReadFlags,
  cwd: string,
): Promise<{ named: Named[]; problems: string[] }> {
  const names = new Names(store)
  const named: Named[] = []
  const problems: string[] = []
  let open: Arg[] = []
  const begin = (action: Action, given: InputValues): void => {
    named.push({ action, values: { ...given } })
    open = action.args.filter(
      (arg) => arg.positional && (arg.list || !Object.hasOwn(given, arg.name)),
    )
  }
  const give = (arg: Arg, word: string): void => {
    const given = named.at(-1)!.values
    if (!arg.list) open.shift()
    if (word === '') return
    const value = fromTyped(arg, word, cwd)
    if (!arg.list) given[arg.name] = value
    else if (Object.hasOwn(given, arg.name)) (given[arg.name] as InputScalar[]).push(value)
    else given[arg.name] = [value]
  }

  begin(first, values)
  for (const word of bare) {
    const [arg] = open
    const { action } = named.at(-1)!
    const id = arg ? await names.offered(word) : await names.search(word)
    const isAmbiguous =
      arg && id && (await fits(store.root, action, arg, fromTyped(arg, word, cwd)))
    if (isAmbiguous) problems.push(ambiguous(word, action, arg))
    if (id && !isAmbiguous) begin((await loadAction(store, id)).action, {})
    else if (arg) give(arg, word)
    else problems.push(strayWord(word, action, await names.nearest(word)))
  }
  for (const word of literal) {
    const arg = open.find(({ rest }) => rest) ?? open[0]
    if (arg) give(arg, word)
    else problems.push(`${quote(word)} follows --, but no input is left to take it.`)
  }
  return { named, problems }
}

/** Finds the id that a word stands for. Most words, such as file names, need no look at all. */
class Names {
  private listing: Promise<ScriptFiles> | undefined
  private aliases: string[] = []

  constructor(private readonly store: ScriptStore) {}

  /** For a word that an input could take. No one can mean an internal action by it. */
  async offered(word: string): Promise<string | undefined> {
    const id = await this.find(word)
    if (!id) return undefined
    const { files } = await this.scripts()
    const [script] = await this.store.load(files.filter((file) => file.id === id))
    return script?.action?.internal ? undefined : id
  }

  /** For a word that can only be an id. */
  async search(word: string): Promise<string | undefined> {
    const id = await this.find(word)
    if (id || !TYPED_ID_PATTERN.test(word)) return id
    const found = await searchAliases(this.store, await this.scripts(), idFromTyped(word))
    this.aliases = found.aliases
    return found.owner
  }

  async nearest(word: string): Promise<string> {
    if (word.includes('.')) return ''
    const ids = offeredIds(this.store, (await this.scripts()).files)
    return didYouMean(idFromTyped(word), [...ids, ...this.aliases])
  }

  private async find(word: string): Promise<string | undefined> {
    if (!TYPED_ID_PATTERN.test(word)) return undefined
    const id = idFromTyped(word)
    const all = await this.scripts()
    return all.files.some((file) => file.id === id) ? id : findAlias(this.store, all, id)
  }

  private scripts(): Promise<ScriptFiles> {
    return (this.listing ??= listScripts(this.store))
  }
}

async function fits(root: string, action: Action, arg: Arg, value: InputScalar): Promise<boolean> {
  const alone = { ...action, args: [{ ...arg, list: false }] }
  try {
    await checkInputs(root, alone, { values: { [arg.name]: value }, byPerson: true })
    return true
  } catch (error) {
    if (error instanceof Failure) return false
    throw error
  }
}

function ambiguous(word: string, { id }: Action, arg: Arg): string {
  const asInput = traitsOf(arg).isPath ? `./${word}` : `--${flagName(arg.name)}=${word}`
  return (
    `${quote(word)} is an action, and also fits the input "${arg.name}" of ${id}. ` +
    `For the input, write ${asInput}. For the action, run it by itself.`
  )
}

function strayWord(word: string, { id, args }: Action, nearest: string): string {
  const next = args.some(({ rest }) => rest)
    ? `${nearest} To pass it on, put it after --.`
    : nearest || ` "${programName()} run ${id} --help" shows the flags.`
  return `${quote(word)} belongs to no flag of ${id}, and is no action.${next}`
}
