import { existsSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import { textIfThere } from '../base/files.js'
import { localFilesFor, specifiersIn } from '../catalog/static-imports.js'
import { isProjectCode } from '../process/loader/project-code.js'
import { candidatesFor } from '../process/loader/project/candidates.js'
import { pathsAbove, Tsconfigs } from '../process/loader/project/tsconfigs.js'
import { readBlobs } from './git.js'

const MODULE = /\.[cm]?[jt]sx?$/

/**
 * Gives a function from a script to all that it imports, in the work tree or in the base, found
 * without running either. `changed` maps absolute paths to their blobs in the base.
 */
export function importFinder(
  top: string,
  changed: ReadonlyMap<string, string | undefined>,
): (script: string) => Set<string> {
  const edited = [...changed].flatMap(([path, blob]) =>
    blob && MODULE.test(path) ? { path, blob } : [],
  )
  const blobs = edited.map(({ blob }) => blob)
  const baseTexts = new Map(readBlobs(top, blobs).map((text, at) => [edited[at]!.path, text]))

  const tsconfigs = new Tsconfigs()
  const importsOf = (path: string): string[] => {
    const texts = MODULE.test(path) ? [textIfThere(path), baseTexts.get(path)] : []
    const specifiers = new Set(texts.flatMap((text) => (text ? specifiersIn(text) : [])))
    const imported = [...specifiers].flatMap((specifier) => {
      const targets = specifier.startsWith('.')
        ? [resolve(dirname(path), specifier)]
        : tsconfigs.aliasesOf(specifier, path)
      return [
        ...localFilesFor(specifier, path, tsconfigs),
        // The importer, or the file that it led to, may be gone from the work tree.
        ...targets
          .flatMap(candidatesFor)
          .filter((file) => changed.has(file) || (MODULE.test(file) && existsSync(file))),
      ]
    })
    // So may a tsconfig.
    const settings = imported
      .filter(isProjectCode)
      .flatMap((file) => pathsAbove(file, 'tsconfig.json'))
    return [...imported, ...settings.filter((file) => changed.has(file))]
  }

  const known = new Map<string, string[]>()
  return (script) => {
    const files = new Set([script])
    for (const path of files) {
      if (!known.has(path)) known.set(path, importsOf(path))
      for (const imported of known.get(path) ?? []) files.add(imported)
    }
    return files
  }
}
