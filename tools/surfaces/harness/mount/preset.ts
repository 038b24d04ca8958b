import { createHash } from 'node:crypto'
import { readdirSync, rmdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import type { Dsh } from '../../../adopt/find-dsh.js'
import { Failure } from '../../../define/failure.js'
import { readFile, writeFile } from './files.js'
import { homePatchOf, removeFromHomePatch } from './home-patch.js'
import { yamlOf } from './patch.js'
import { placePackage, TAB_ROW, type Row } from './plugin-package.js'
import { mountedRoot, withoutRow, withRow } from './row-list.js'

const PRESETS = '.agent-presets'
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
    isFresh ? { ...file, text: stamped(standardOf(dsh)) } : file,
    row,
    'preset',
  )
  const patch = readFile(homePatchOf(home))
  const withTab = withRow(patch, TAB_ROW, 'patch')
  placePackage(home)
  writeFile(patch, withTab)
  writeFile(file, edited)
  const aboutFile = readFile(join(folder, ABOUT))
  if (aboutFile.text === '' || isUntouched(aboutFile.text)) {
    const about = { name: `ops: ${toolset.name}`, description: toolset.description }
    writeFile(aboutFile, stamped(`${yamlOf(about)}\n`))
  }
  return mountedRoot(file)
}

/** A preset that the user has edited loses only our row. Returns whether the row was there. */
export function removePreset(home: string, toolset: string): boolean {
  const folder = presetFolderOf(home, toolset)
  const file = readFile(join(folder, ROWS))
  const edited = withoutRow(file)
  if (edited === file.text) return false
  const onlyOurs =
    isUntouched(edited) &&
    isUntouched(readFile(join(folder, ABOUT)).text) &&
    readdirSync(folder).length === 2
  if (onlyOurs) {
    for (const name of [ROWS, ABOUT]) rmSync(join(folder, name))
    rmdirSync(folder)
  } else writeFile(file, edited)
  if (!hasPreset(home)) removeFromHomePatch(home, TAB_ROW.id)
  return true
}

function hasPreset(home: string): boolean {
  const presets = join(home, PRESETS)
  return readdirSync(presets, { withFileTypes: true })
    .filter((entry) => entry.name.startsWith('ops-') && !entry.isFile())
    .some(({ name }) => readFile(join(presets, name, ROWS)).text.includes(TAB_ROW.name))
}

function standardOf(dsh: Dsh | undefined): string {
  const text = dsh && readFile(join(dsh.folder, 'config/agent-presets/standard', ROWS)).text
  if (text) return text.replace(/\n?$/, '\n')
  throw new Failure(
    'UNAVAILABLE',
    'The preset starts from the "standard" preset of dsh, which was not found. ' +
      'Put dsh on PATH or start it once, and try again.',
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
