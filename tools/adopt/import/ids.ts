import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { statOf } from '../../base/files.js'
import { findScripts } from '../../catalog/find-scripts.js'
import { idFromTyped } from '../../catalog/names.js'
import { OPS_FOLDER } from '../../catalog/paths.js'
import { TAKEN_TOOL_NAMES } from '../../catalog/rules/agent-tool.js'
import { Skip, type Jobs } from './entry.js'
import { withSuffix } from './names.js'
import { jobsIn, originsIn, signatureIn, type Origin } from './origin.js'

export interface Imported extends Origin {
  id: string
  file: string
  signature?: string
  jobs?: Jobs
  isWorkflow: boolean
  /** The script stands for other entries too. */
  isShared: boolean
}

const ALIASES = /\baliases: *\[([^\]]*)\]/

/** The ids in use, and which entry each imported script came from. Loads no script. */
export class Ids {
  private readonly taken = new Set(TAKEN_TOOL_NAMES.map(idFromTyped))
  private readonly byOrigin = new Map<string, string>()
  private readonly handWritten = new Map<string, string>()
  private readonly lastSuffix = new Map<string, number>()
  readonly imported: Imported[] = []
  readonly scriptCount: number

  constructor(root: string) {
    const scripts = existsSync(join(root, OPS_FOLDER)) ? findScripts(root) : []
    this.scriptCount = scripts.length
    for (const { id, source } of scripts) {
      const path = join(root, source)
      const text = statOf(path) ? readFileSync(path, 'utf8') : ''
      const origins = originsIn(text)
      // On macOS, build.ts would replace Build.ts.
      this.taken.add(id.toLowerCase())
      for (const alias of ALIASES.exec(text)?.[1]?.match(/[\w-]+/g) ?? []) this.taken.add(alias)
      const about = {
        id,
        file: source,
        signature: signatureIn(text),
        jobs: jobsIn(text),
        isWorkflow: text.includes('defineWorkflow('),
        isShared: origins.length > 1,
      }
      for (const origin of origins) {
        this.byOrigin.set(origin.line, id)
        if (!origin.detail) this.imported.push({ ...origin, ...about })
      }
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

  isTaken(id: string): boolean {
    return this.taken.has(id)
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
