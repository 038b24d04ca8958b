import { createHash } from 'node:crypto'
import { existsSync, readdirSync, rmSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { packageFolderIn, type Dsh } from '../../../adopt/find-dsh.js'
import { Failure } from '../../../define/failure.js'
import { readFile, writeFile } from './files.js'
import { homePatchOf, removeFromHomePatch } from './home-patch.js'
import { yamlOf } from './patch.js'
import { pinRow, pinRowId, placePackage, TAB_ROW, type Row } from './plugin-package.js'
import { mountedRoot, withoutRow, withRow } from './row-list.js'

const PRESETS = '.agent-presets'
const PRESETS_PACKAGE = '@deepseek-ai/dsh-agent-presets'
const ROWS = 'agent.cordis.yml'
const ABOUT = 'preset.yml'

export function presetFolderOf(home: string, toolset: string): string {
  return join(home, PRESETS, `ops-${toolset}`)
}

/**
 * Harness cannot extend a preset, so this copies the preset `standard`. Each install copies it
 * again, unless the user has edited the copy. Returns the repository that was mounted before, if
 * any.
 */
export function addPreset(
  home: string,
  row: Row,
  toolset: { name: string; description: string },
  dsh: Dsh | undefined,
): string | undefined {
  const folder = presetFolderOf(home, toolset.name)
  const file = readFile(join(folder, ROWS))
  const isFresh = file.text === '' || isUntouched(withoutRow(file))
  const edited = withRow(
    isFresh ? { ...file, text: stamped(standardOf(home, dsh)) } : file,
    row,
    'preset',
  )
  const patch = readFile(homePatchOf(home))
  const withTab = withRow(patch, TAB_ROW, 'patch')
  const withPin = withRow({ ...patch, text: withTab }, pinRow(toolset.name, row.config), 'patch')
  placePackage(home)
  writeFile(patch, withPin)
  writeFile(file, edited)
  writeAbout(folder, { name: `ops: ${toolset.name}`, description: toolset.description })
  return mountedRoot(file)
}

/**
 * Takes our row out. The preset itself stays if the user has edited it, or if a conversation or the
 * default may name it: dsh opens neither without it.
 */
export function removePreset(home: string, toolset: string): 'absent' | 'removed' | 'kept' {
  const folder = presetFolderOf(home, toolset)
  const file = readFile(join(folder, ROWS))
  const edited = withoutRow(file)
  // A person may have deleted the preset in dsh, which leaves its rows in the home patch.
  const hadPin = removeFromHomePatch(home, pinRowId(toolset))
  if (edited === file.text && !hadPin) return 'absent'
  const about = readFile(join(folder, ABOUT))
  const onlyOurs =
    isUntouched(edited) && isUntouched(about.text) && readdirSync(folder).length === 2
  if (onlyOurs && !mayBeInUse(home, toolset)) rmSync(folder, { recursive: true })
  else if (edited !== file.text) {
    writeFile(file, edited)
    const description = 'Standard, without ops. Its old conversations need it.'
    writeAbout(folder, { name: `ops: ${toolset} (uninstalled)`, description })
  }
  if (!hasPreset(home)) removeFromHomePatch(home, TAB_ROW.id)
  return existsSync(folder) ? 'kept' : 'removed'
}

/** The conversations are compressed in a format of dsh's own, so any of them counts. */
function mayBeInUse(home: string, toolset: string): boolean {
  const settings = [join(home, 'settings.yaml'), homePatchOf(home)]
  return (
    namesIn(join(home, 'sessions')).length > 0 ||
    settings.some((path) => readFile(path).text.includes(`ops-${toolset}`))
  )
}

function writeAbout(folder: string, about: { name: string; description: string }): void {
  const file = readFile(join(folder, ABOUT))
  if (file.text === '' || isUntouched(file.text)) writeFile(file, stamped(`${yamlOf(about)}\n`))
}

function hasPreset(home: string): boolean {
  const presets = join(home, PRESETS)
  return namesIn(presets)
    .filter((name) => name.startsWith('ops-') && existsSync(join(presets, name, ROWS)))
    .some((name) => readFile(join(presets, name, ROWS)).text.includes(TAB_ROW.name))
}

function namesIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder) : []
}

/** dsh 0.1.0 holds its presets itself, and dsh 0.1.5 in a package that it depends on. */
function standardOf(home: string, dsh: Dsh | undefined): string {
  const lookedIn =
    dsh && createRequire(join(dsh.folder, 'package.json')).resolve.paths(PRESETS_PACKAGE)
  const path = [
    ...(dsh ? [join(dsh.folder, 'config/agent-presets')] : []),
    ...(lookedIn ?? []).map((modules) => join(modules, PRESETS_PACKAGE, 'presets')),
    join(packageFolderIn(home, PRESETS_PACKAGE), 'presets'),
  ]
    .map((presets) => join(presets, 'standard', ROWS))
    .find(existsSync)
  if (path) return readFile(path).text.replace(/\n?$/, '\n')
  throw new Failure(
    'UNAVAILABLE',
    'The preset starts from the "standard" preset of dsh, which was not found. ' +
      (dsh
        ? `dsh ${dsh.version} may have none. ".ops/ops harness patch --toolset <name>" needs no preset.`
        : 'Put dsh on PATH or start it once, and try again.'),
  )
}

/**
 * Puts a hash of the text on its first line, by which a later install sees whether the user has
 * edited it.
 */
function stamped(text: string): string {
  const hash = createHash('sha256').update(text).digest('hex').slice(0, 16)
  return `# Written by "ops harness install" (${hash}). Your edits are kept.\n${text}`
}

function isUntouched(text: string): boolean {
  return text === stamped(text.slice(text.indexOf('\n') + 1))
}
