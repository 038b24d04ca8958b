import { readdirSync, readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'

/** The licence of every package whose code is in a bundle. */
export function licenceNotices(modules: string[]): string {
  // A name that starts with a null character is a module that a plugin made up.
  const inputs = modules.filter((id) => !id.startsWith('\0')).map((id) => resolve(id))
  const folders = inputs.flatMap(
    (input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? [],
  )
  return [...new Set(folders)].sort().map(notice).join('\n\n')
}

function notice(folder: string): string {
  const manifest = readFileSync(join(folder, 'package.json'), 'utf8')
  const { name, version, license } = JSON.parse(manifest) as Record<string, string>
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry))
  const text = file ? readFileSync(join(folder, file), 'utf8').trim() : ''
  return `=== ${name} ${version} (${license}) ===\n\n${text}`
}
