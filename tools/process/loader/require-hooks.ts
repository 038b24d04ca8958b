// Lets `require` in project code find aliases and load TypeScript. Module hooks do not see it on Node 20.
import Module from 'node:module'
import { isProjectCode } from './project-code.js'
import { projectSupport } from './project-support.js'
import type { CommonJsModule } from './project/compile.js'

interface CommonJsLoader {
  _resolveFilename: (request: string, parent?: { filename?: string }, ...rest: unknown[]) => string
  _extensions: Record<string, (module: CommonJsModule, file: string) => void>
}

export function installRequireHooks(): void {
  const loader = Module as unknown as CommonJsLoader
  const { _resolveFilename: resolveFilename, _extensions: extensions } = loader
  loader._resolveFilename = (request, parent, ...rest): string => {
    const from = parent?.filename ?? ''
    const found = isProjectCode(from) ? projectSupport().findFile(request, from) : undefined
    return resolveFilename.call(loader, found ?? request, parent, ...rest)
  }
  // Node sends an extension that has no handler here. A new handler would change what packages find.
  const loadJavaScript = extensions['.js']!
  extensions['.js'] = (module, file): void => {
    const isHandled = isProjectCode(file) && projectSupport().requireInto(module, file)
    if (!isHandled) loadJavaScript(module, file)
  }
}
