// What this thread knows of the project's files.
import { readFileSync, realpathSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import { isFile } from '../../../base/files.js'
import { firstFileAmong } from './candidates.js'
import { Outline } from './outline.js'
import { pathsAbove, Tsconfigs } from './tsconfigs.js'

export const tsconfigs = new Tsconfigs()
const outlines = new Map<string, Outline>()

export function outlineOf(file: string): Outline {
  if (!outlines.has(file)) outlines.set(file, new Outline(readFileSync(file, 'utf8')))
  return outlines.get(file)!
}

/** The file that an alias leads to. */
export function findAlias(specifier: string, importer: string): string | undefined {
  return firstFileAmong(tsconfigs.aliasesOf(specifier, importer))
}

/** The file that a relative path or an alias leads to. */
export function findFile(specifier: string, importer: string): string | undefined {
  const path = resolve(dirname(importer), specifier, /(^|\/)\.*$/.test(specifier) ? 'index' : '')
  // JavaScript means the very file that it names, even beside TypeScript of the same name.
  const isExact = /\.[cm]?js$/.test(importer) && isFile(path)
  const relative = (): string | undefined => (isExact ? path : firstFileAmong([path]))
  const found = /^\.\.?(\/|$)/.test(specifier) ? relative() : findAlias(specifier, importer)
  return found && realpathSync(found)
}

/** The places of package.json up to the one that gives a file its module type. */
export function manifestsFor(file: string): string[] {
  const paths = pathsAbove(file, 'package.json')
  return paths.slice(0, paths.findIndex(isFile) + 1 || undefined)
}

/** Whether tsx would run the file as CommonJS. */
export function hasCommonJsType(file: string): boolean {
  if (/\.[cm][jt]s$/.test(file)) return /\.c[jt]s$/.test(file)
  try {
    const text = new TextDecoder().decode(readFileSync(manifestsFor(file).at(-1)!))
    return (JSON.parse(text) as { type?: unknown }).type !== 'module'
  } catch {
    return true
  }
}

/** Whether the file can run only as CommonJS. Any other runs as an ES module, and so may `await`. */
export function isCommonJs(file: string): boolean {
  return /\.c[jt]s$/.test(file) || (hasCommonJsType(file) && outlineOf(file).exportsAsCommonJs)
}
