import { dirname, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { MessageChannel, receiveMessageOnPort } from 'node:worker_threads'
import { hashFile } from '../../base/hash.js'
import type { Snapshot, Sources } from '../protocol.js'
import { isUserUrl, type HookReport, type Settings } from './hooks.js'
import { observedInPackages, type Observed } from './observe.js'
import { filesBehind } from './project/candidates.js'

interface Module {
  hash: string | null
  code: string | null
  imports: Record<string, string>
  observed?: Observed
  settings?: Settings
}

// Only a real loader can answer these at run time.
const NEEDS_LOADER = /\bimport\s*\(|\bimport\.meta\.resolve\b|\bcreateRequire\b/
// How project/compile.ts spells `require`. `require.main` loads nothing.
const REQUIRES = /__opsCommonJs\.require\b(?!\.main)/

/** The user's modules that this process has loaded, from the reports of the hooks. */
export class ModuleGraph {
  private readonly channel = new MessageChannel()
  private readonly modules = new Map<string, Module>()
  readonly port = this.channel.port2

  /** Takes in the reports since the last call. A module's code runs once, so it keeps `observed`. */
  update(observed: Observed): void {
    for (;;) {
      const report = receiveMessageOnPort(this.channel.port1)?.message as HookReport | undefined
      if (!report) return
      if ('parent' in report) this.moduleAt(report.parent).imports[report.specifier] = report.url
      else Object.assign(this.moduleAt(report.url), { ...report, observed })
    }
  }

  sourcesOf(entry: string): Sources {
    const sources: Sources = { files: {}, variables: {}, volatile: false }
    for (const [url, { hash, code, imports, observed, settings }] of this.reachableFrom(entry)) {
      sources.files[fileURLToPath(url)] = hash
      Object.assign(sources.files, settings?.files)
      if (settings) Object.assign((sources.surroundings ??= {}), settings.surroundings)
      for (const specifier of Object.keys(imports).filter((each) => each.startsWith('.'))) {
        const path = resolve(dirname(fileURLToPath(url)), specifier)
        ;(sources.leads ??= {})[path] = filesBehind(path)
      }
      Object.assign(sources.variables, observed?.variables)
      // What a CommonJS helper requires goes past the hooks.
      const mayRequire = code === null ? !url.endsWith('.json') : REQUIRES.test(code)
      sources.volatile ||= observed?.volatile === true || mayRequire
      for (const file of Object.values(imports).flatMap(packageFiles)) {
        sources.files[file] ??= hashFile(file)
        Object.assign(sources.variables, observedInPackages.variables)
        sources.volatile ||= observedInPackages.volatile
      }
    }
    return sources
  }

  snapshotOf(entry: string): Snapshot | null {
    const modules: Snapshot['modules'] = {}
    for (const [url, { code, imports }] of this.reachableFrom(entry)) {
      if (code === null || NEEDS_LOADER.test(code) || REQUIRES.test(code)) return null
      if (Object.values(imports).some((to) => to.endsWith('.json') && !isUserUrl(to))) return null
      modules[url] = { code, imports }
    }
    return { entry, modules }
  }

  private reachableFrom(entry: string): Map<string, Module> {
    const reached = new Map([[entry, this.moduleAt(entry)]])
    for (const { imports } of reached.values()) {
      for (const url of Object.values(imports)) {
        if (isUserUrl(url)) reached.set(url, this.moduleAt(url))
      }
    }
    return reached
  }

  private moduleAt(url: string): Module {
    const module = this.modules.get(url) ?? { hash: null, code: null, imports: {} }
    this.modules.set(url, module)
    return module
  }
}

/** An upgrade of an imported package shows in its manifest. Ours and zx come with the build. */
function packageFiles(url: string): string[] {
  const match = /^(file:.*\/node_modules\/((?:@[^/]+\/)?[^/]+))\//.exec(url)
  if (!match || isUserUrl(url) || match[2] === 'ops-as-code' || match[2] === 'zx') return []
  return [fileURLToPath(url), fileURLToPath(`${match[1]}/package.json`)]
}
