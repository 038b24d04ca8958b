// What all the actions of a repository declare about secrets, found without running any script.
import type { Stats } from 'node:fs'
import { join } from 'node:path'
import { statOf, textIfThere, versionOf } from '../base/files.js'
import type { Config } from '../define/config.js'
import { LIMITS } from '../define/limits.js'
import type { Catalog } from './action.js'
import { findScripts, type ScriptFile } from './find-scripts.js'
import { readGeneratedCatalog } from './generated-catalog.js'
import { ACTIONS_FILE, CONFIG_FILE } from './paths.js'
import type { Script, ScriptCache } from './script.js'

export interface Declared {
  /** As in `secrets`: `NAME`, `NAME?` or `FAMILY_*`. */
  names: string[]
  /** As in `envFile`, not expanded. */
  envFiles: string[]
  redact?: Config['redact']
}

const WRITTEN_OUT = /\b(secrets|urlSecret|envFile)['"]?\s*:\s*(\[[^\]]*\]|'[^']*'|"[^"]*")/g
const NAME = /^[A-Za-z_]\w*[?*]?$/

/** What spares a run some reading. */
interface AtHand {
  cache?: ScriptCache
  /** The repository's own scripts, if they have just been listed. */
  files?: readonly ScriptFile[]
}

/** From what is `loaded`, the generated catalog, and the text of scripts that are newer than it. */
export function declaredSecrets(root: string, loaded?: Declared, atHand: AtHand = {}): Declared {
  const all = [loaded ?? [], generatedOrWritten(root, atHand)].flat()
  return {
    names: [...new Set(all.flatMap(({ names }) => names))],
    envFiles: [...new Set(all.flatMap(({ envFiles }) => envFiles))],
    redact: all.find(({ redact }) => redact)?.redact,
  }
}

export function declaredIn({ config, actions }: Catalog): Declared {
  const webhooks = (config.notify ?? []).map(({ urlSecret }) => urlSecret)
  const settings = [config, ...Object.values(config.environments ?? {})]
  const fetched = settings.flatMap(({ secretSources = {} }) => Object.keys(secretSources))
  return {
    names: [...webhooks, ...fetched, ...actions.flatMap(({ secrets }) => secrets)],
    envFiles: [...settings, ...actions].flatMap(
      ({ envFile }: Pick<Config, 'envFile'>) => envFile ?? [],
    ),
    redact: config.redact,
  }
}

export function declaredInScripts(scripts: readonly Script[]): Declared {
  const config = scripts.find((script) => script.config)?.config ?? {}
  return declaredIn({ config, actions: scripts.flatMap(({ action }) => action ?? []) })
}

function generatedOrWritten(root: string, { cache, files }: AtHand): Declared[] {
  const found: Declared[] = []
  let generatedAt = 0
  try {
    const stats = statOf(join(root, ACTIONS_FILE))
    if (stats) found.push(declaredInGenerated(root, stats, cache))
    generatedAt = stats?.ctimeMs ?? 0
  } catch {
    // The generated catalog is damaged, so every script's text is read.
  }
  try {
    for (const source of [
      CONFIG_FILE,
      ...(files ?? findScripts(root)).map((file) => file.source),
    ]) {
      // join() would take longer than the rest, for each of many scripts.
      const path = `${root}/${source}`
      const stats = statOf(path)
      if (!stats?.isFile() || stats.ctimeMs < generatedAt) continue
      // One over the limit is never loaded, and may not fit into the memory.
      if (stats.size > LIMITS.scriptBytes) continue
      const text = textIfThere(path) ?? ''
      if (text.search(WRITTEN_OUT) !== -1) found.push(writtenOutIn(text))
    }
  } catch {
    // There are no scripts, or too many. Loading them reports that.
  }
  return found
}

function declaredInGenerated(root: string, stats: Stats, cache?: ScriptCache): Declared {
  const key = versionOf(stats)
  const cached = cache?.read('declared', key) as Declared | undefined
  const declared = cached ?? declaredIn(readGeneratedCatalog(root))
  if (!cached) cache?.write('declared', declared, key)
  return declared
}

/** Finds only what a script spells out. A name that it computes is known once it has loaded. */
function writtenOutIn(text: string): Declared {
  const declared: Declared = { names: [], envFiles: [] }
  for (const [, field, value = ''] of text.matchAll(WRITTEN_OUT)) {
    const texts = [...value.matchAll(/(['"])(.*?)\1/g)].map(([, , each = '']) => each)
    if (field === 'envFile') declared.envFiles.push(...texts)
    else declared.names.push(...texts.filter((each) => NAME.test(each)))
  }
  return declared
}
