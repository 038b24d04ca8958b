// Makes the project's own code load as under tsx. It stays an ES module wherever it can, so that it
// may `await` at the top level and be kept in a snapshot, and is lent what CommonJS would give it.
import type { ResolveFnOutput } from 'node:module'
import { fileURLToPath } from 'node:url'
import { isLent, isProjectCode } from '../project-code.js'
import { bridgeTo } from './bridges.js'
import { compileForImport } from './compile.js'
import { markExportedTypes } from './exported-types.js'
import { hasCommonJsType, isCommonJs, manifestsFor, outlineOf, tsconfigs } from './files.js'
import { pathsAbove } from './tsconfigs.js'

export { requireInto } from './compile.js'
export { findAlias, findFile } from './files.js'

/** By file: the other modules that were read to compile it. */
const consulted = new Map<string, Set<string>>()

export function compile(text: string, file: string, isAsync: boolean): string | Promise<string> {
  if (!/\.tsx?$/.test(file) || !hasCommonJsType(file)) return compileForImport(text, file, isAsync)
  consulted.set(file, new Set())
  // esbuild would turn `import name = require()` into a call that it does not let us redirect.
  const declared = outlineOf(file)
    .importsByRequire()
    .reduce(
      (edited, at) => edited.slice(0, at) + edited.slice(at).replace(/^import/, 'const '),
      text,
    )
  return compileForImport(markExportedTypes(declared, file, consulted.get(file)!), file, isAsync)
}

/** The module to import in place of one that is or may be CommonJS. */
export function bridgeFor(
  specifier: string,
  importer: string,
  { url, format }: ResolveFnOutput,
): string | undefined {
  if (!url.startsWith('file:') || isLent(specifier)) return undefined
  const target = fileURLToPath(url)
  const isOwn = isProjectCode(target) && isCommonJs(target)
  const isRequired = isOwn && /\.c?tsx?$/.test(target)
  const isPackage = /\/node_modules\/.*\.c?js$/.test(target) && format !== 'module'
  const isLenient = (isOwn || isPackage) && isProjectCode(importer) && hasCommonJsType(importer)
  if (!isRequired && !isLenient) return undefined
  const outline = outlineOf(importer)
  const names = outline.namesFrom(specifier)
  if (names.length === 0 && !isRequired) return undefined
  return bridgeTo({ url, names, isRequired, unwrapsDefault: !outline.unwrapsDefaultOf(specifier) })
}

/** What decides how a module loads, besides its text. See `Sources` for the two kinds. */
export function settingsOf(file: string): { files: string[]; surroundings: string[] } {
  return {
    files: tsconfigs.filesFor(file),
    surroundings: [
      ...pathsAbove(file, 'tsconfig.json'),
      ...manifestsFor(file),
      ...(consulted.get(file) ?? []),
    ],
  }
}
