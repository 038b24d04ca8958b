import { declaredInScripts, type Declared } from './declared-secrets.js'
import type { Script, ScriptCache } from './script.js'

const NAME = 'catalog'

/** The first line of the file. One line for each script follows. */
interface Contents {
  sources: string[]
  declared: Declared
}

/** The scripts as they were last loaded. A run needs few of them, so each is parsed when asked for. */
export class ScriptIndex {
  /** By source. A text is a script's JSON. */
  private readonly scripts: Map<string, Script | string>
  private declaredInAll: Declared | undefined

  constructor(private readonly cache?: ScriptCache) {
    const [first, ...lines] = cache?.readLines(NAME) ?? []
    const contents = first === undefined ? undefined : (JSON.parse(first) as Contents)
    this.scripts = new Map(contents?.sources.map((source, index) => [source, lines[index]!]))
    this.declaredInAll = contents?.declared
  }

  get(source: string): Script | undefined {
    const script = this.scripts.get(source)
    if (typeof script !== 'string') return script
    const parsed = JSON.parse(script) as Script
    this.scripts.set(source, parsed)
    return parsed
  }

  all(): Script[] {
    return [...this.scripts.keys()].map((source) => this.get(source)!)
  }

  declared(): Declared {
    return (this.declaredInAll ??= declaredInScripts(this.all()))
  }

  set(script: Script): void {
    this.scripts.set(script.source, script)
    this.declaredInAll = undefined
  }

  delete(source: string): void {
    if (this.scripts.delete(source)) this.declaredInAll = undefined
  }

  save(isPresent: (script: Script) => boolean): void {
    if (!this.cache) return
    const scripts = this.all().filter(isPresent)
    const sources = scripts.map(({ source }) => source)
    const contents: Contents = { sources, declared: declaredInScripts(scripts) }
    this.cache.writeLines(NAME, [contents, ...scripts])
  }
}
