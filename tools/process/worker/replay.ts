import { SourceMap, type SourceMapPayload } from 'node:module'
import { dirname } from 'node:path'
import { fileURLToPath } from 'node:url'
import vm from 'node:vm'
import type { Snapshot } from '../protocol.js'
import { importExternal } from './import-external.js'

/** Runs the code that tsx compiled earlier, which spares the start of a loader. */
export async function replay(snapshot: Snapshot): Promise<object> {
  const modules = new Map<string, Promise<vm.Module>>()
  const moduleAt = (url: string): Promise<vm.Module> => {
    const compiled = snapshot.modules[url]
    const module = modules.get(url) ?? (compiled ? compile(url, compiled.code) : wrapExternal(url))
    modules.set(url, module)
    return module
  }

  mapStackTraces(snapshot)
  const entry = await moduleAt(snapshot.entry)
  await entry.link((specifier, { identifier }) =>
    moduleAt(snapshot.modules[identifier]?.imports[specifier] ?? specifier),
  )
  await entry.evaluate()
  return entry.namespace
}

function compile(url: string, code: string): Promise<vm.Module> {
  const filename = fileURLToPath(url)
  const initializeImportMeta = (meta: ImportMeta): void =>
    void Object.assign(meta, { url, filename, dirname: dirname(filename) })
  return Promise.resolve(new vm.SourceTextModule(code, { identifier: url, initializeImportMeta }))
}

async function wrapExternal(url: string): Promise<vm.Module> {
  const namespace = await importExternal(url)
  const names = Object.keys(namespace)
  return new vm.SyntheticModule(names, function () {
    for (const name of names) this.setExport(name, namespace[name])
  })
}

/** Node applies source maps only to the modules that it loads itself. */
function mapStackTraces({ modules }: Snapshot): void {
  const maps = new Map<string, SourceMap | undefined>()
  const describe = (frame: NodeJS.CallSite): string => {
    const text = (frame as { toString(): string }).toString()
    const url = frame.getFileName() ?? ''
    const code = modules[url]?.code
    if (code === undefined) return text
    if (!maps.has(url)) maps.set(url, inlineSourceMap(code))
    const [line, column] = [frame.getLineNumber() ?? 1, frame.getColumnNumber() ?? 1]
    const origin = maps.get(url)?.findOrigin(line, column)
    if (!origin || !('lineNumber' in origin)) return text
    const place = `${fileURLToPath(url)}:${origin.lineNumber}:${origin.columnNumber}`
    return text.replace(`${url}:${line}:${column}`, () => place)
  }
  Error.prepareStackTrace = (error, frames): string =>
    [Error.prototype.toString.call(error), ...frames.map(describe)].join('\n    at ')
}

function inlineSourceMap(code: string): SourceMap | undefined {
  const encoded = /\/\/# sourceMappingURL=data:[^,]*,(\S+)\s*$/.exec(code)?.[1]
  if (!encoded) return undefined
  return new SourceMap(JSON.parse(Buffer.from(encoded, 'base64').toString()) as SourceMapPayload)
}
