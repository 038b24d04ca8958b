import { realpathSync } from 'node:fs'
import { createRequire, isBuiltin } from 'node:module'
import { dirname, isAbsolute, resolve } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import type { Node } from '@babel/types'
import { resolve as resolveImport } from 'import-meta-resolve'
import { isFile } from '../base/files.js'
import { isUserFile } from '../process/stack.js'
import { parseScript } from './locate.js'

const EXTENSIONS = ['.ts', '.tsx', '.jsx', '.js', '.json']

/** What a module's text imports by a literal name, found without running it. */
export function specifiersIn(text: string): string[] {
  const found = new Set<string>()
  const pending: unknown[] = [parseScript(text)]
  for (const item of pending) {
    if (typeof item !== 'object' || item === null) continue
    const source = sourceOf(item as Node)
    if (source?.type === 'StringLiteral') found.add(source.value)
    for (const [key, child] of Object.entries(item)) if (key !== 'loc') pending.push(child)
  }
  return [...found]
}

function sourceOf(node: Node): Node | null | undefined {
  if (node.type !== 'CallExpression') return 'source' in node ? node.source : undefined
  const { callee } = node
  const imports =
    callee.type === 'Import' || (callee.type === 'Identifier' && callee.name === 'require')
  return imports ? node.arguments[0] : undefined
}

/** Every path that tsx could take a relative specifier for, whether it exists or not. */
export function candidatesFor(path: string): string[] {
  const typed = [path.replace(/\.([cm]?)js(x?)$/, '.$1ts$2'), path.replace(/\.js$/, '.tsx')]
  const guessed = EXTENSIONS.flatMap((extension) => [path + extension, `${path}/index${extension}`])
  return [...new Set([path, ...typed, ...guessed])]
}

/** The user's own files that a specifier may lead to. Installed packages are not among them. */
export function localFilesFor(specifier: string, importer: string): string[] {
  if (isBuiltin(specifier) || /^(ops-as-code|zx)($|\/)/.test(specifier)) return []
  try {
    const name = specifier.startsWith('file:')
      ? fileURLToPath(specifier)
      : specifier.replace(/\?.*/, '')
    const from = realpathSync(importer)
    const isPath = name.startsWith('.') || isAbsolute(name)
    const paths = isPath
      ? candidatesFor(resolve(dirname(from), name))
      : targetsOf(name, from).flatMap(candidatesFor)
    if (name.startsWith('#')) paths.push(manifestOf(dirname(from)))
    return paths.filter((path) => isFile(path) && isUserFile(realpathSync(path)))
  } catch {
    return [] // It leads nowhere, which loading the script will report.
  }
}

/** A package.json can send `import` and `require` to different files, or only one of them anywhere. */
function targetsOf(name: string, from: string): string[] {
  return [
    () => fileURLToPath(resolveImport(name, pathToFileURL(from).href)),
    () => createRequire(from).resolve(name),
  ].flatMap((find) => {
    try {
      return find()
    } catch {
      return []
    }
  })
}

/** The package.json that says where a `#name` leads. */
function manifestOf(folder: string): string {
  const path = resolve(folder, 'package.json')
  return isFile(path) || folder === dirname(folder) ? path : manifestOf(dirname(folder))
}
