import { existsSync, readFileSync, realpathSync } from 'node:fs'
import { join, relative } from 'node:path'
import { readManifest } from '../../base/manifest.js'
import { OPS_FOLDER } from '../../catalog/paths.js'
import { PACKAGE_MANAGERS } from '../../generate/package-managers.js'
import { findPackages } from '../../generate/packages.js'
import { distFile } from '../../process/installation.js'
import { editFile, lineEndingOf } from '../edit-file.js'
import { setJsonc } from '../jsonc.js'
import { declaredSpec, findOrigin } from './origin.js'
import { foldersUpFrom } from './place.js'

export const PACKAGE_NAME = 'ops-as-code'

export interface Dependency {
  /** Whose package.json lists ops: `.` or `.ops`. */
  folder: string
  /** What it is listed as. Undefined in a clone of ops itself. */
  name?: string
  /** What was added to that package.json, if anything was. */
  added?: { spec: string; onlyOnThisMachine: boolean }
  /** The command to run at the root, unless ops is installed. */
  install?: string
}

/** Lists ops in a package.json, unless one has it. Downloads nothing. */
export function addDependency(root: string): Dependency {
  const running = realpathSync.native(distFile('..'))
  if (running === root) return { folder: '.' }

  for (const folder of [OPS_FOLDER, '.']) {
    const names = [PACKAGE_NAME, String(readManifest(running).name)]
    const name = names.find((each) => declaredSpec(join(root, folder), each) !== undefined)
    if (!name) continue
    const isInstalled = foldersUpFrom(join(root, folder)).some((above) =>
      existsSync(join(above, 'node_modules', name, 'bin/ops.js')),
    )
    return { folder, name, install: isInstalled ? undefined : installCommand(root, folder) }
  }

  const folder = existsSync(join(root, 'package.json')) && !usesPlugAndPlay(root) ? '.' : OPS_FOLDER
  const added = specFor(running, root, folder)
  editFile(root, join(folder, 'package.json'), (text) =>
    setJsonc(text || '{\n  "private": true\n}\n', ['devDependencies', PACKAGE_NAME], added.spec),
  )
  return { folder, name: PACKAGE_NAME, added, install: installCommand(root, folder) }
}

/** Says whether it changed `.ops/.gitignore`. */
export function ignoreOwnModules(root: string): boolean {
  return editFile(root, `${OPS_FOLDER}/.gitignore`, (text) => {
    if (/^\/?node_modules\/?\s*$/m.test(text)) return text
    const newline = lineEndingOf(text)
    return `${text}${/[^\n]$/.test(text) ? newline : ''}node_modules/${newline}`
  })
}

function specFor(running: string, root: string, folder: string): Required<Dependency>['added'] {
  const origin = findOrigin(running)
  if ('spec' in origin) {
    return { spec: origin.spec, onlyOnThisMachine: origin.spec.startsWith('git+file:') }
  }
  const isInside = origin.path.startsWith(`${root}/`)
  return {
    spec: `file:${isInside ? relative(join(root, folder), origin.path) : origin.path}`,
    onlyOnThisMachine: !isInside || origin.path.includes('/node_modules/'),
  }
}

/** Yarn's default leaves no node_modules, which is where the launcher looks. */
function usesPlugAndPlay(root: string): boolean {
  if (!findPackages(root).some(({ folder, manager }) => folder === '.' && manager === 'yarn')) {
    return false
  }
  const settings = join(root, '.yarnrc.yml')
  const text = existsSync(settings) ? readFileSync(settings, 'utf8') : ''
  return !/^nodeLinker: *["']?(node-modules|pnpm)/m.test(text)
}

function installCommand(root: string, folder: string): string {
  const manager = findPackages(root).find((each) => each.folder === folder)?.manager ?? 'npm'
  const command = `${PACKAGE_MANAGERS[manager].program} install`
  if (folder === '.') return command
  return manager === 'npm' ? `${command} --prefix ${folder}` : `(cd ${folder} && ${command})`
}
