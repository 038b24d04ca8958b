import { readManifest } from '../../base/manifest.js'
import { GENERATED_FOLDER } from '../../catalog/paths.js'
import { listFolder } from '../../generate/existing-files.js'
import { editFile, lineEndingOf } from '../edit-file.js'
import { declaredSpec } from './origin.js'

export const PRETTIER_IGNORE = '.prettierignore'

const COVERS_GENERATED = /^(\*\*\/|\/)?\.ops(\/generated)?(\/\*{0,2})?\s*$/m

/**
 * JSON has no comment that Prettier would obey, and its layout depends on a team's settings.
 * Says whether it changed the file, which it does only where Prettier is in use.
 */
export function keepPrettierOut(root: string): boolean {
  if (!usesPrettier(root)) return false
  return editFile(root, PRETTIER_IGNORE, (text) => {
    if (COVERS_GENERATED.test(text)) return text
    const newline = lineEndingOf(text)
    return `${text}${/[^\n]$/.test(text) ? newline : ''}${GENERATED_FOLDER}/${newline}`
  })
}

function usesPrettier(root: string): boolean {
  return (
    listFolder(root, '.').some(({ name }) =>
      /^(\.prettier(rc|ignore)|prettier\.config\.)/.test(name),
    ) ||
    'prettier' in readManifest(root) ||
    declaredSpec(root, 'prettier') !== undefined
  )
}
