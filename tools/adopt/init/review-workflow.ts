import { relative } from 'node:path'
import { stringify } from 'yaml'
import { PACKAGE_MANAGERS } from '../../generate/package-managers.js'
import { findPackages } from '../../generate/packages.js'
import { yamlString } from '../../generate/yaml.js'
import { readTemplate } from '../templates.js'
import type { Place } from './place.js'

/** The template, which installs with npm, with this repository's install commands in its place. */
export function reviewWorkflow({ root, top }: Place): string {
  const packages = findPackages(root).map(({ folder, manager }) => ({
    folder,
    ...PACKAGE_MANAGERS[manager],
  }))
  const lines = packages.flatMap(({ folder, ciInstall }) =>
    folder === '.' ? ciInstall : [`cd ${folder}`, ...ciInstall],
  )
  const variables = packages.flatMap(({ ciEnv = {} }) => Object.entries(ciEnv))
  const env = variables.length > 0 ? Object.fromEntries(variables) : undefined
  // Each command gets a line, since bash -e overlooks a failure to the left of &&.
  const step = stringify({ env, run: `${lines.join('\n')}\n` }, { lineWidth: 0 })
  const folder = root === top ? '.' : yamlString(relative(top, root))
  return readTemplate('ops-review.yml')
    .replace(/^ {8}run: \|\n(?: {10}.*\n)+/m, () => step.replace(/^(?=.)/gm, ' '.repeat(8)))
    .replace('working-directory: .', () => `working-directory: ${folder}`)
}
