import { join } from 'node:path'
import { crc32 } from 'node:zlib'
import { statOf } from '../base/files.js'
import { hashOf } from '../base/hash.js'
import { lazily } from '../base/lazily.js'
import { Failure } from '../define/failure.js'
import { LIMITS } from '../define/limits.js'
import type { Described, Loaded, Snapshot, Sources } from '../process/protocol.js'
import type { Environment } from '../process/tree.js'
import { hashOfVariable } from '../process/variables-read.js'
import { declaredInScripts, declaredSecrets, type Declared } from './declared-secrets.js'
import { withExposures } from './exposed-secrets.js'
import type { ScriptFile } from './find-scripts.js'
import { OPS_FOLDER } from './paths.js'
import type { Problem } from './problem.js'
import { ScriptIndex } from './script-index.js'
import type { Script, ScriptCache } from './script.js'
import { SourceCheck } from './source-check.js'

/** What a store must ask before it loads anything. */
export interface SourcePin {
  changesIn(sources: readonly string[]): { size: number }
  covers(loaded: Described): boolean
}

/** What a store is told of secrets. */
export interface Secrecy {
  /** What scripts may see as they are imported, given the names that are declared secret. */
  environmentWithout(names: readonly string[]): Environment
  /** The secret values in this process's environment, in `more`, and in the declared envFiles. */
  values(declared: Declared, more: Environment): Promise<string[]>
}

/** Loads scripts, and remembers each for as long as its sources stay the same. */
export class ScriptStore {
  private readonly cache: ScriptCache | undefined
  private readonly pin: SourcePin | undefined
  private readonly known: ScriptIndex
  /** The secrets of the scripts that this store has imported, cached or not. */
  private readonly declared = new Set<string>()
  private readonly snapshots = new WeakMap<Script, Snapshot | null>()

  constructor(
    readonly root: string,
    private readonly secrecy: Secrecy,
    keeping: { cache: ScriptCache } | { pin: SourcePin },
  ) {
    // Never both: whoever can edit a script can edit the cache too, and so get past the pin.
    if ('pin' in keeping) this.pin = keeping.pin
    else this.cache = keeping.cache
    this.known = new ScriptIndex(this.cache)
  }

  async load(files: readonly ScriptFile[]): Promise<Script[]> {
    const secrets = this.declared.size
    const scripts = await this.loadOnce(files)
    if (this.declared.size === secrets) return scripts
    // One script may have read a variable that another has only now shown to be secret.
    const env = lazily(() => this.environment())
    const isClean = scripts.every(({ sources }) => !sources || sawOnly(sources, env))
    return isClean ? scripts : this.loadOnce(files)
  }

  /** What any action declares about secrets, as far as that is known without loading more. */
  declaredSecrets(files?: readonly ScriptFile[]): Declared {
    const declared = declaredSecrets(this.root, this.known.declared(), { cache: this.cache, files })
    return { ...declared, names: [...new Set([...declared.names, ...this.declared])] }
  }

  /** The scripts as they were last loaded, by this process or an earlier one. Some may have changed. */
  remembered(): Script[] {
    return this.known.all()
  }

  /** How many steps the action had when it was last loaded, if it is one of the repository's own. */
  rememberedSteps(id: string): number {
    return Object.keys(this.known.get(`${OPS_FOLDER}/${id}.ts`)?.action?.steps ?? {}).length
  }

  private environment(): Environment {
    return this.secrecy.environmentWithout(this.declaredSecrets().names)
  }

  private async loadOnce(files: readonly ScriptFile[]): Promise<Script[]> {
    const check = new SourceCheck(this.root)
    const env = lazily(() => this.environment())
    const ready = new Map<string, Script>()
    for (const file of files) {
      const script = this.known.get(file.source)
      // What "extends" names decides a file's id.
      if (script?.id !== file.id || script.package !== file.package) continue
      const { sources } = script
      if (sources && check.isUnchanged(script) && sawOnly(sources, env)) {
        ready.set(file.source, script)
      }
    }
    const missing = files.filter(({ source }) => !ready.has(source))
    for (const script of await this.loadAfresh(missing)) ready.set(script.source, script)
    return files.flatMap(({ source }) => ready.get(source) ?? [])
  }

  /** The compiled code of the very sources that `script` was read from, if there is any. */
  async snapshotOf(script: Script): Promise<Snapshot | null> {
    const stored = this.snapshots.has(script)
      ? this.snapshots.get(script)
      : (this.cache?.read(snapshotName(script), sourceHash(script)) as Snapshot | null | undefined)
    if (stored !== undefined) {
      this.snapshots.set(script, stored)
      return stored
    }
    const file = { id: script.id, source: script.source, package: script.package }
    const [again] = await this.loadAfresh([file])
    return again && sourceHash(again) === sourceHash(script) ? this.snapshotOf(again) : null
  }

  private async loadAfresh(files: ScriptFile[]): Promise<Script[]> {
    if (files.length === 0) return []
    if (this.pin?.changesIn(files.map(({ source }) => source)).size) throw unpinned()
    const faults = files.map((file) => fileFault(this.root, file))
    const loadable = files.filter((_, index) => !faults[index])
    const { answers, checked } = await this.loadAndCheck(loadable)
    if (answers.some((loaded) => 'sources' in loaded && this.pin?.covers(loaded) === false)) {
      throw unpinned()
    }

    const scripts = await this.withExposures(checked, answers)
    const check = new SourceCheck(this.root)
    for (const [index, loaded] of answers.entries()) {
      const script = scripts[index]!
      // A pinned store trusts nothing but content.
      if (this.cache && script.sources) script.stamps = check.stampsOf(script.sources)
      this.remember(script, 'snapshot' in loaded ? loaded.snapshot : null)
    }
    this.known.save(({ source }) => exists(this.root, source))
    const refused = files.flatMap((file, index) => {
      const fault = faults[index]
      return fault ? { ...file, problems: [fault] } : []
    })
    return [...scripts, ...refused]
  }

  /** The checker loads, and checks each script, while the loader works on the next. */
  private async loadAndCheck(
    files: ScriptFile[],
  ): Promise<{ answers: Loaded[]; checked: Script[] }> {
    const { root } = this
    const { loadScripts } = await import('../process/load-scripts.js')
    const answers: Loaded[] = []
    const checks: Promise<Script>[] = []
    const paths = files.map(({ source }) => join(root, source))
    const loading = loadScripts(paths, root, this.environment(), (loaded) => {
      const file = files[answers.push(loaded) - 1]!
      const check = checker.then(({ checkScript }) => checkScript(root, file, loaded))
      // A throw is reported below, once the loader has ended.
      check.catch(() => {})
      checks.push(check)
    })
    const checker = import('./check-script.js')
    await Promise.all([loading, checker])
    return { answers, checked: await Promise.all(checks) }
  }

  /** Only a script that has failed, or has looked beyond what it was given, can hold a secret. */
  private async withExposures(scripts: Script[], answers: Loaded[]): Promise<Script[]> {
    const isSuspect = ({ sources }: Script): boolean => sources?.volatile ?? true
    if (!scripts.some(isSuspect)) return scripts
    const all = [this.declaredSecrets(), declaredInScripts(scripts)]
    const values = await this.secrecy.values(
      {
        names: all.flatMap(({ names }) => names),
        envFiles: all.flatMap(({ envFiles }) => envFiles),
      },
      Object.fromEntries(answers.flatMap(({ variablesSet = {} }) => Object.entries(variablesSet))),
    )
    return scripts.map((script) => (isSuspect(script) ? withExposures(script, values) : script))
  }

  private remember(script: Script, snapshot: Snapshot | null): void {
    this.snapshots.set(script, snapshot)
    for (const name of declaredInScripts([script]).names) this.declared.add(name)
    if (!script.sources || script.sources.volatile) return this.known.delete(script.source)
    this.known.set(script)
    if (script.action && !script.action.exec) {
      this.cache?.write(snapshotName(script), snapshot, sourceHash(script))
    }
  }
}

/** One hash for a script and all that it imports. */
export function sourceHash({ hash }: Script): string {
  return hash ?? hashOf('')
}

/** Were the variables that a script read on import the same as these? */
function sawOnly({ variables }: Sources, env: () => Environment): boolean {
  return Object.entries(variables).every(([name, hash]) => hashOfVariable(env(), name) === hash)
}

function unpinned(): Failure {
  return new Failure(
    'STALE',
    'A script has changed, and the generated files do not show it. Run ".ops/ops gen", ' +
      'then call again. If that does not help, a person must restart the server.',
  )
}

function snapshotName({ source }: Script): string {
  return `code-${crc32(source)}`
}

function exists(root: string, source: string): boolean {
  return statOf(join(root, source)) !== undefined
}

function fileFault(root: string, { source }: ScriptFile): Problem | undefined {
  const at = { file: source, path: [], position: { line: 1, column: 1 } }
  const stats = statOf(join(root, source))
  if (!stats?.isFile()) return { ...at, message: 'is not a file, or is a broken link. Remove it.' }
  if (stats.size <= LIMITS.scriptBytes) return undefined
  const message =
    'is over 1 MB, the limit for a script. Move its data into a file that run() reads.'
  return { ...at, message, tooLarge: true }
}
