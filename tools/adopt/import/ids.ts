import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { statOf } from '../../base/files.js'
import { findScripts } from '../../catalog/find-scripts.js'
import { idFromTyped } from '../../catalog/names.js'
import { OPS_FOLDER } from '../../catalog/paths.js'
import { TAKEN_TOOL_NAMES } from '../../catalog/rules/agent-tool.js'
import { Skip } from './entry.js'
import { withSuffix } from './names.js'
import { originsIn } from './script-text.js'

/** The ids in use, and which entry each imported script came from. Loads no script. */
export class Ids {
  private readonly taken = new Set(TAKEN_TOOL_NAMES.map(idFromTyped))
  private readonly byOrigin = new Map<string, string>()
  private readonly handWritten = new Map<string, string>()
  private readonly lastSuffix = new Map<string, number>()
  readonly scriptCount: number

  constructor(root: string) {
    const scripts = existsSync(join(root, OPS_FOLDER)) ? findScripts(root) : []
    this.scriptCount = scripts.length
    for (const { id, source } of scripts) {
      const path = join(root, source)
      const origins = statOf(path) ? originsIn(readFileSync(path, 'utf8')) : []
      // On macOS, build.ts would replace Build.ts.
      this.taken.add(id.toLowerCase())
      for (const origin of origins) this.byOrigin.set(origin, id)
      if (origins.length === 0) this.handWritten.set(id, source)
    }
  }

  importedAs(origin: string): string | undefined {
    return this.byOrigin.get(origin)
  }

  /** A script that someone wrote under that id most likely does the same job already. */
  refuseHandWritten(id: string): void {
    const source = this.handWritten.get(id)
    if (source) throw new Skip(`${source} exists already. Rename one of the two to have both.`)
  }

  claim(wanted: string): string {
    let id = wanted
    let count = this.lastSuffix.get(wanted) ?? 1
    while (this.taken.has(id)) id = withSuffix(wanted, ++count)
    this.lastSuffix.set(wanted, count)
    this.taken.add(id)
    return id
  }
}
