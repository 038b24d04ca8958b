import { realpathSync } from 'node:fs'
import { createRequire, isBuiltin } from 'node:module'
import { dirname, isAbsolute, resolve } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import type { Node } from '@babel/types'
import { resolve as resolveImport } from 'import-meta-resolve'
import { isFile } from '../base/files.js'
import { isLent, isProjectCode } from '../process/loader/project-code.js'
import { candidatesFor } from '../process/loader/project/candidates.js'
import { nodesIn, parseModule } from '../process/loader/project/syntax.js'
import type { Tsconfigs } from '../process/loader/project/tsconfigs.js'
import { isUserFile } from '../process/stack.js'

/** What a module's text imports by a literal name, found without running it. */
export function specifiersIn(text: string): string[] {
  const sources = nodesIn(parseModule(text)).map(sourceOf)
  return [...new Set(sources.flatMap((node) => (node?.type === 'StringLiteral' ? node.value : [])))]
}

function sourceOf(node: Node): Node | null | undefined {
  if (node.type === 'TSExternalModuleReference') return node.expression
  if (node.type !== 'CallExpression') return 'source' in node ? node.source : undefined
  const { callee } = node
  const imports =
    callee.type === 'Import' || (callee.type === 'Identifier' && callee.name === 'require')
  return imports ? node.arguments[0] : undefined
}

/**
 * The user's own files that a specifier may lead to, and the tsconfig files that decide which it is
 * and how it compiles. Installed packages are not among them.
 */
export function localFilesFor(specifier: string, importer: string, tsconfigs: Tsconfigs): string[] {
  if (isBuiltin(specifier) || isLent(specifier)) return []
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
    const aliased = tsconfigs.aliasesOf(name, from).flatMap(candidatesFor).filter(isFile)
    const found = [...paths.filter(isFile), ...aliased]
    const configured = found.map((path) => realpathSync(path)).filter(isProjectCode)
    if (aliased.length > 0) configured.push(from)
    const settings = configured.flatMap((file) => tsconfigs.filesFor(file))
    return [...found, ...settings].filter((path) => isUserFile(realpathSync(path)))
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
