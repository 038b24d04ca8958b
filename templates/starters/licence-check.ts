import { existsSync, readFileSync, realpathSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { defineAction, OpsError } from 'ops-as-code'
import { glob, YAML } from 'zx'

const PERMISSIVE = ['MIT', 'ISC', 'Apache-2.0', 'BSD-2-Clause', 'BSD-3-Clause', '0BSD', 'CC0-1.0']

interface Manifest {
  name?: string
  version?: string
  license?: string | { type?: string }
  licenses?: { type?: string }[]
  workspaces?: string[] | { packages?: string[] }
  dependencies?: Record<string, string>
  devDependencies?: Record<string, string>
  optionalDependencies?: Record<string, string>
  peerDependencies?: Record<string, string>
}

export default defineAction({
  description:
    'Check the licences of the installed npm dependencies, direct or not, against a list of allowed ones. Returns how many were checked, and fails with those that are not allowed.',
  category: 'Checks',
  effect: 'read',
  agentTool: true,
  inputs: {
    allow: { type: 'string', list: true, description: 'Allowed SPDX ids', default: PERMISSIVE },
    ignore: { type: 'string', list: true, description: 'Packages to let pass', default: [] },
    dev: { type: 'boolean', description: 'Also check devDependencies', default: false },
  },
  outputSchema: {
    type: 'object',
    properties: {
      checked: { type: 'integer' },
      refused: {
        type: 'array',
        items: {
          type: 'object',
          properties: { package: { type: 'string' }, licence: { type: 'string' } },
          required: ['package', 'licence'],
        },
      },
    },
    required: ['checked', 'refused'],
  },
  async run({ inputs, root }) {
    if (!existsSync('package.json')) throw new OpsError('There is no package.json to check.')
    const own = new Set([root, ...(await workspaces(root))].map((path) => realpathSync(path)))
    const refused = []

    // A loop over a Set also visits the folders that are added on the way, each of them once.
    const folders = new Set(own)
    for (const folder of folders) {
      const manifest = readManifest(folder)
      const { name = folder, version, optionalDependencies: optional = {} } = manifest
      const dev = inputs.dev && own.has(folder) ? manifest.devDependencies : {}
      const needed = { ...manifest.dependencies, ...dev }
      for (const other of Object.keys({ ...needed, ...optional, ...manifest.peerDependencies })) {
        const found = findInstalled(other, folder)
        if (found) folders.add(found)
        else if (other in needed && !(other in optional))
          throw new OpsError(`${other} is not installed. Install the dependencies first.`)
      }
      if (own.has(folder) || inputs.ignore.includes(name)) continue
      const licence = licenceOf(manifest)
      if (!isAllowed(licence, inputs.allow))
        refused.push({ package: `${name}@${version}`, licence })
    }

    const data = { checked: folders.size - own.size, refused }
    if (refused.length === 0) return data
    const names = refused.map((each) => `${each.package} (${each.licence})`).join(', ')
    throw new OpsError(`Not allowed: ${names}. Replace them, or use --allow or --ignore.`, { data })
  },
})

function readManifest(folder: string): Manifest {
  return JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8').trim()) as Manifest
}

async function workspaces(root: string): Promise<string[]> {
  const declared = existsSync('pnpm-workspace.yaml')
    ? (YAML.parse(readFileSync('pnpm-workspace.yaml', 'utf8')) as Manifest['workspaces'])
    : readManifest(root).workspaces
  const folders = Array.isArray(declared) ? declared : (declared?.packages ?? [])
  const patterns = folders.map((folder) => join(folder, 'package.json'))
  return (await glob(patterns, { ignore: ['**/node_modules/**'] })).map((file) => dirname(file))
}

/** Looks for the package in the node_modules folders that Node would search. */
function findInstalled(name: string, from: string): string | undefined {
  const folder = join(from, 'node_modules', name)
  if (existsSync(join(folder, 'package.json'))) return realpathSync(folder)
  return from === dirname(from) ? undefined : findInstalled(name, dirname(from))
}

function licenceOf({ license, licenses }: Manifest): string {
  if (typeof license === 'string') return license || 'unknown'
  const older = [licenses ?? []].flat().map(({ type }) => type)
  return license?.type ?? (older.join(' OR ') || 'unknown')
}

/** Reads an SPDX expression: brackets bind first, then AND, then OR. */
function isAllowed(expression: string, allowed: readonly string[]): boolean {
  const reduced = expression.replace(/\(([^()]*)\)/, (_, inner: string) =>
    isAllowed(inner, allowed) ? (allowed[0] ?? '') : 'refused',
  )
  if (reduced !== expression) return isAllowed(reduced, allowed)
  const isListed = (id: string): boolean =>
    allowed.some((each) => each.toLowerCase() === id.trim().toLowerCase())
  return expression.split(/ OR /i).some((choice) => choice.split(/ AND /i).every(isListed))
}
