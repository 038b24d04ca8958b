// tsx knows one tsconfig for a whole process, so what depends on a file's own is compiled here first.
import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, extname } from 'node:path'
import { pathToFileURL } from 'node:url'
import type * as Esbuild from 'esbuild'
import { variablesOf } from './bridges.js'
import { hasCommonJsType, outlineOf, tsconfigs } from './files.js'

export interface CommonJsModule {
  exports: unknown
  _compile(code: string, file: string, format: 'commonjs'): void
}

const VARIABLES = ['__dirname', '__filename', 'require', 'module', 'exports']
const MAY_USE_VARIABLES = new RegExp(String.raw`\b(${VARIABLES.join('|')})\b`)
const HOLDER = '__opsCommonJs'
/** By file: the ES modules that have run, so that `require` does not run them again. */
const IMPORTED = 'ops.importedProjectCode'

/** Gives an ES module. `isAsync` is for the hooks' own thread, in which nothing may block. */
export function compileForImport(
  text: string,
  file: string,
  isAsync: boolean,
): string | Promise<string> {
  const isCommonJsType = hasCommonJsType(file)
  const needsVariables = isCommonJsType && MAY_USE_VARIABLES.test(text)
  const finish = (code: string): string =>
    isCommonJsType ? code + commonJsEnding(code, file) : code
  if (!needsVariables && !tsconfigs.configOf(file)) return finish(text)

  const names = needsVariables ? VARIABLES : []
  // `define` leaves alone a name that the file declares itself.
  const define = Object.fromEntries(names.map((name) => [name, `${HOLDER}.${name}`]))
  const options = { ...optionsFor(file), define }
  return isAsync
    ? esbuild()
        .transform(text, options)
        .then(({ code }) => finish(code))
    : finish(esbuild().transformSync(text, options).code)
}

/** Imports are hoisted, and at the end they move no line. */
function commonJsEnding(code: string, file: string): string {
  const from = (url: string): string => `from ${JSON.stringify(url)};`
  return [
    '\n;',
    code.includes(`${HOLDER}.`) ? `import * as ${HOLDER} ${from(variablesOf(file))}` : '',
    `import * as __opsSelf ${from(pathToFileURL(file).href)}`,
    `(globalThis[Symbol.for('${IMPORTED}')] ??= {})[${JSON.stringify(file)}] = __opsSelf;\n`,
  ].join('')
}

/** False for a file that Node can load as it is. */
export function requireInto(module: CommonJsModule, file: string): boolean {
  const globals = globalThis as Record<symbol, Record<string, object> | undefined>
  const imported = globals[Symbol.for(IMPORTED)]?.[file]
  if (imported) {
    module.exports = Object.defineProperty({ ...imported }, '__esModule', { value: true })
    return true
  }
  if (/\.[cm]?js$/.test(file) && !(hasCommonJsType(file) && outlineOf(file).hasImportsOrExports)) {
    return false
  }
  const meta = { url: pathToFileURL(file).href, filename: file, dirname: dirname(file) }
  const { code } = esbuild().transformSync(readFileSync(file, 'utf8'), {
    ...optionsFor(file),
    format: 'cjs',
    define: { 'import.meta': JSON.stringify(meta) },
  })
  module._compile(code, file, 'commonjs')
  return true
}

function optionsFor(file: string): Esbuild.TransformOptions {
  return {
    loader: extname(file).replace(/^\.[cm]?/, '') as Esbuild.Loader,
    target: `node${process.versions.node}`,
    tsconfigRaw: JSON.stringify({ compilerOptions: tsconfigs.configOf(file)?.compilerOptions }),
    keepNames: true,
    sourcefile: file,
    sourcemap: 'inline',
    sourcesContent: false,
  }
}

/** The one that tsx has installed. */
function esbuild(): typeof Esbuild {
  return createRequire(createRequire(import.meta.url).resolve('tsx'))('esbuild') as typeof Esbuild
}
