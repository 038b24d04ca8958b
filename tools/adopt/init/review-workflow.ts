import { relative } from 'node:path'
import { PACKAGE_MANAGERS } from '../../generate/package-managers.js'
import { findPackages } from '../../generate/packages.js'
import { yamlString } from '../../generate/yaml.js'
import { readTemplate } from '../templates.js'
import type { Place } from './place.js'

/** The template, with this repository's install commands in place of its guesses. */
export function reviewWorkflow({ root, top }: Place): string {
  const commands = findPackages(root).map(({ folder, manager }) => {
    // Each command gets a line, since bash -e overlooks a failure to the left of &&.
    const lines = PACKAGE_MANAGERS[manager].ciInstall
    return folder === '.' ? lines : [`cd ${folder}`, ...lines]
  })
  const script = commands.flat().map((line) => `          ${line}\n`)
  const folder = root === top ? '.' : yamlString(relative(top, root))
  return readTemplate('ops-review.yml')
    .replace(/(?<=run: \|\n)(?: {10}.*\n)+/, () => script.join(''))
    .replace('working-directory: .', () => `working-directory: ${folder}`)
}
