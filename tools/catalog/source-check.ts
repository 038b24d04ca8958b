import type { Stats } from 'node:fs'
import { statOf, versionOf } from '../base/files.js'
import { hashFile } from '../base/hash.js'
import { filesBehind } from '../process/loader/project/candidates.js'
import type { Sources } from '../process/protocol.js'
import type { Script } from './script.js'

/** A file that is younger may change again and keep its times. Some disks count whole seconds. */
const SETTLED_MS = { fine: 20, coarse: 2000 }

/** Tells whether files still hold what a script was loaded from. It looks at each file once. */
export class SourceCheck {
  private readonly stats = new Map<string, Stats | undefined>()
  private readonly hashes = new Map<string, string | null>()
  private readonly leads = new Map<string, string>()

  constructor(private readonly root: string) {}

  isUnchanged({ source, sources, stamps = {} }: Script): boolean {
    if (!sources) return false
    // The script's own file comes first. It is read by its own name, in case that is a link.
    const [own = '', ownHash] = Object.entries(sources.files)[0] ?? []
    return (
      this.holds(`${this.root}/${source}`, ownHash, stamps[own]) &&
      filesOf(sources).every(([path, hash]) => this.holds(path, hash, stamps[path])) &&
      Object.entries(sources.leads ?? {}).every(([path, files]) => this.leadOf(path) === files)
    )
  }

  /** What spares a later check from reading and hashing these files. */
  stampsOf(sources: Sources): Script['stamps'] {
    const stamps = filesOf(sources).flatMap(([path, hash]) => {
      const stats = this.statsOf(path)
      const isKnown = stats && isSettled(stats) && this.holds(path, hash)
      return isKnown ? [[path, versionOf(stats)] as const] : []
    })
    return Object.fromEntries(stamps)
  }

  private holds(path: string, hash: string | null | undefined, stamp?: string): boolean {
    const stats = this.statsOf(path)
    if (stats && stamp === versionOf(stats)) return true
    if (!this.hashes.has(path)) this.hashes.set(path, stats ? hashFile(path) : null)
    return this.hashes.get(path) === hash
  }

  private leadOf(path: string): string | undefined {
    if (!this.leads.has(path)) this.leads.set(path, filesBehind(path))
    return this.leads.get(path)
  }

  private statsOf(path: string): Stats | undefined {
    if (!this.stats.has(path)) this.stats.set(path, statOf(path))
    return this.stats.get(path)
  }
}

function filesOf({ surroundings, files }: Sources): [string, string | null][] {
  return Object.entries({ ...surroundings, ...files })
}

function isSettled({ ctimeMs }: Stats): boolean {
  return Date.now() - ctimeMs > SETTLED_MS[ctimeMs % 1000 === 0 ? 'coarse' : 'fine']
}
