import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { repository } from './project.js'

const dist = join(repository, 'dist')
const read = (file: string): string => readFileSync(join(dist, file), 'utf8')

export function bundleFiles(): string[] {
  return readdirSync(dist).filter((file) => file.endsWith('.cjs'))
}

/** The paths of the modules in a file of dist/, by its source map. */
export function modulesIn(file: string): string[] {
  if (!existsSync(join(dist, `${file}.map`))) return []
  const { sources } = JSON.parse(read(`${file}.map`))
  return sources.map((source: string) => source.replace(/^source\//, ''))
}

export function fileHolding(module: string): string {
  const file = bundleFiles().find((candidate) => modulesIn(candidate).includes(module))
  if (!file) throw new Error(`${module} is not in dist/.`)
  return file
}

/** These files, and those that they require as soon as they are loaded. */
export function filesLoadedBy(starts: string[]): string[] {
  const files = new Set(starts)
  for (const file of files) {
    const requires = read(file).matchAll(/^(?:(?:const|let) \S+ = )?require\("\.\/(.+)"\);$/gm)
    for (const [, required = ''] of requires) files.add(required)
  }
  return [...files]
}

export function modulesLoadedBy(starts: string[]): string[] {
  return filesLoadedBy(starts).flatMap(modulesIn)
}
