// Which action an alias stands for. Only a script knows its aliases, so as few as possible are loaded.
import { readFileSync } from 'node:fs'
import type { Action } from './action.js'
import { definitionFailure } from './diagnostics.js'
import type { ScriptFile } from './find-scripts.js'
import { ID_PATTERN } from './names.js'
import { isError } from './problem.js'
import { aliasesDiffer } from './rules/names.js'
import type { ScriptStore } from './script-store.js'
import { OTHER_IMPORT, type Script } from './script.js'

/** The scripts of a repository, and the folders of `extends` that some of them are in. */
export interface ScriptFiles {
  files: readonly ScriptFile[]
  sharedFolders: readonly string[]
}

/**
 * A team cannot edit what a package shares. So the alias of a shared action yields to an id from
 * anywhere else, and to an alias of the repository or of a later entry of `extends`.
 */
export function withoutTakenAliases(
  actions: readonly Action[],
  { files, sharedFolders }: ScriptFiles,
): Action[] {
  const own = sharedFolders.length
  const layerOf = ({ source }: ScriptFile): number => {
    const index = sharedFolders.findLastIndex((folder) => source.startsWith(`${folder}/`))
    return index < 0 ? own : index
  }
  const ids = new Map(files.map((file) => [file.id, layerOf(file)]))
  const highest = new Map<string, number>()
  for (const action of actions) {
    for (const alias of action.aliases ?? []) {
      highest.set(alias, Math.max(highest.get(alias) ?? 0, layerOf(action)))
    }
  }
  return actions.map((action) => {
    const { aliases, ...others } = action
    const layer = layerOf(action)
    if (!aliases || layer === own) return action
    const kept = aliases.filter(
      (alias) => highest.get(alias) === layer && (ids.get(alias) ?? layer) === layer,
    )
    return kept.length > 0 ? { ...action, aliases: kept } : others
  })
}

/** Looks in the scripts that had the alias when they were last loaded, or whose text names it. */
export async function findAlias(
  store: ScriptStore,
  all: ScriptFiles,
  alias: string,
): Promise<string | undefined> {
  if (!ID_PATTERN.test(alias)) return undefined
  const had = store.remembered().filter(({ action }) => action?.aliases?.includes(alias))
  const quoted = new RegExp(`['"\`]${alias.replaceAll('-', '[-:/_]')}['"\`]`)
  const likely = all.files.filter((file) => {
    if (had.some(({ source }) => source === file.source)) return true
    const text = textOf(store, file)
    return text.includes('aliases') && quoted.test(text)
  })
  const scripts = await store.load(likely)
  const owner = await ownerAmong(store, scripts, all, alias)
  const errors = owner ? [] : scripts.flatMap(({ problems }) => problems).filter(isError)
  if (errors.length > 0) throw await definitionFailure(store.root, errors)
  return owner
}

/** The slow way, before a word is called wrong: a script may compute its aliases, or import them. */
export async function searchAliases(
  store: ScriptStore,
  all: ScriptFiles,
  alias: string,
): Promise<{ owner: string | undefined; aliases: string[] }> {
  const possible = all.files.filter((file) => {
    const text = textOf(store, file)
    return text.includes('aliases') || OTHER_IMPORT.test(text)
  })
  const scripts = await store.load(possible)
  const aliases = scripts.flatMap(({ action }) => action?.aliases ?? [])
  return { owner: await ownerAmong(store, scripts, all, alias), aliases }
}

async function ownerAmong(
  { root }: ScriptStore,
  scripts: readonly Script[],
  all: ScriptFiles,
  alias: string,
): Promise<string | undefined> {
  const loaded = scripts.flatMap(({ action }) => action ?? [])
  const owners = withoutTakenAliases(loaded, all).filter(({ aliases }) => aliases?.includes(alias))
  if (owners.length <= 1) return owners[0]?.id
  throw await definitionFailure(root, aliasesDiffer({ config: {}, actions: owners }, []))
}

function textOf({ root }: ScriptStore, { source }: ScriptFile): string {
  try {
    return readFileSync(`${root}/${source}`, 'utf8')
  } catch {
    return ''
  }
}
