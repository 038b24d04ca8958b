// CommonJS lets `export { Name } from` pass on a type. An ES module fails on the missing value.
import { isProjectCode } from '../project-code.js'
import { findFile, outlineOf } from './files.js'

/** Writes `type` before each such name. The files that decided it are added to `consulted`. */
export function markExportedTypes(text: string, file: string, consulted: Set<string>): string {
  const kindIn = (
    specifier: string | undefined,
    importer: string,
    name: string,
    visited = new Set<string>(),
  ): string | undefined => {
    const target = specifier && findFile(specifier, importer)
    if (!target || !isProjectCode(target) || visited.has(`${target} ${name}`)) return undefined
    visited.add(`${target} ${name}`)
    consulted.add(target)
    const outline = outlineOf(target)
    const own = outline.kindOfExport(name)
    if (own) return own
    const listed = outline.listedExports().find((each) => each.name === name)
    if (listed) return kindIn(listed.from, target, listed.local, visited) ?? 'value'
    const kinds = outline.starSources().map((source) => kindIn(source, target, name, visited))
    return kinds.includes('value') ? 'value' : kinds.find(Boolean)
  }
  return outlineOf(file)
    .listedExports()
    .filter(({ from, local }) => kindIn(from, file, local) === 'type')
    .reduceRight((marked, { at }) => `${marked.slice(0, at)}type ${marked.slice(at)}`, text)
}
