import { existsSync } from 'node:fs'
import { join, relative } from 'node:path'
import { statOf } from '../../base/files.js'
import { findScripts } from '../../catalog/find-scripts.js'
import { CONFIG_FILE, OPS_FOLDER } from '../../catalog/paths.js'
import { Failure } from '../../define/failure.js'
import { readExisting } from '../../generate/existing-files.js'
import { applyChanges } from '../../generate/write.js'
import { isTaken, newFile, readTemplate } from '../templates.js'
import { addDependency, ignoreOwnModules, type Dependency } from './dependency.js'
import { editorTypes } from './editor-types.js'
import type { Place } from './place.js'
import { keepPrettierOut, PRETTIER_IGNORE } from './prettier-ignore.js'
import { reviewWorkflow } from './review-workflow.js'

export const FIRST_ACTION = `${OPS_FOLDER}/hello.ts`

export interface Setup {
  /** Paths from the root. */
  written: string[]
  /** The user's own files that got a line more. */
  extended: string[]
  /** Starters whose id a script has already. */
  kept: string[]
  dependency: Dependency
}

/** Writes whatever is missing, and replaces nothing. */
export function initialize(place: Place, starters: readonly string[]): Setup {
  const { root, top } = place
  const hasFolder = statOf(join(root, OPS_FOLDER))?.isDirectory()
  if (!hasFolder && isTaken(root, OPS_FOLDER)) {
    throw new Failure('INVALID_INPUT', `${join(root, OPS_FOLDER)} is not a folder. Move it away.`)
  }
  const ids = hasFolder ? findScripts(root).map(({ id }) => id) : []
  const isNew = ids.length === 0 && !existsSync(join(root, CONFIG_FILE))

  // First, since the other files depend on it, and a broken package.json must stop them.
  const dependency = addDependency(root)
  const { folder, name } = dependency
  const ignored = folder === OPS_FOLDER && ignoreOwnModules(root)

  const files = [
    newFile(CONFIG_FILE, readTemplate('init/ops.config.ts')),
    ...(isNew ? [newFile(FIRST_ACTION, readTemplate('init/hello.ts'))] : []),
    ...starters
      .filter((id) => !ids.includes(id))
      .map((id) => newFile(`${OPS_FOLDER}/${id}.ts`, readTemplate(`starters/${id}.ts`))),
    ...(name ? [newFile(`${OPS_FOLDER}/tsconfig.json`, editorTypes(folder, name))] : []),
    newFile(relative(root, join(top, '.github/workflows/ops-review.yml')), reviewWorkflow(place)),
  ].filter(({ path }) => !isTaken(root, path))
  applyChanges(root, files)

  return {
    written: [...(ignored ? [`${OPS_FOLDER}/.gitignore`] : []), ...files.map(({ path }) => path)],
    extended: keepPrettierOut(root) ? [PRETTIER_IGNORE] : [],
    kept: starters.filter((id) => ids.includes(id)),
    dependency,
  }
}

/** Only a hint: the owner is unknown, and a new file could take the place of one that is in use. */
export function codeOwnersHint({ root, top }: Place): string | undefined {
  // In the order in which GitHub looks.
  const file = ['.github/CODEOWNERS', 'CODEOWNERS', 'docs/CODEOWNERS'].find((path) =>
    existsSync(join(top, path)),
  )
  const text = file ? readExisting(top, file)?.bytes.toString() : undefined
  if (/^[^#\n]*\.ops\b/m.test(text ?? '')) return undefined
  const folder = relative(top, join(root, OPS_FOLDER)).replaceAll(' ', '\\ ')
  return [
    `To have changes to the actions reviewed, add to ${file ?? '.github/CODEOWNERS'}:`,
    `  /${folder}/ @your-team`,
    '  /.github/workflows/ops-*.yml @your-team',
  ].join('\n')
}
