// VS Code's predefined variables.
import type { InputDefinition } from '../../define/inputs.js'
import { Skip } from './entry.js'
import type { Scope } from './scope.js'
import type { Template } from './shell-line.js'

const FILE: InputDefinition = {
  type: 'path',
  description: 'The file to work on',
  required: true,
  editor: 'file',
}

const INPUTS = new Map<string, InputDefinition>([
  [
    'selectedText',
    { type: 'text', description: 'The text to work on', required: true, editor: 'selectedText' },
  ],
  ['lineNumber', { type: 'integer', description: 'The line in the file', required: true }],
  ['columnNumber', { type: 'integer', description: 'The column in the line', required: true }],
])

/** Bash that derives each from the input `file`, which arrives relative to the action's folder. */
const FROM_FILE = new Map<string, [variable: string, bash: string, ...uses: string[]]>([
  ['fileDirname', ['FILE_DIRNAME', '$(CDPATH= cd "$(dirname "$INPUT_FILE")" && pwd)']],
  ['fileBasename', ['FILE_BASENAME', '${INPUT_FILE##*/}']],
  ['file', ['FILE_PATH', '$FILE_DIRNAME/${INPUT_FILE##*/}', 'fileDirname']],
  ['fileDirnameBasename', ['FILE_DIRNAME_BASENAME', '${FILE_DIRNAME##*/}', 'fileDirname']],
  ['fileBasenameNoExtension', ['FILE_STEM', '${FILE_BASENAME%.*}', 'fileBasename']],
  ['fileExtname', ['FILE_EXTNAME', '${FILE_BASENAME#"$FILE_STEM"}', 'fileBasenameNoExtension']],
  ['relativeFile', ['RELATIVE_FILE', '${FILE_PATH#"$WORKSPACE_FOLDER"/}', 'file']],
  ['relativeFileDirname', ['RELATIVE_DIRNAME', '$(dirname "$RELATIVE_FILE")', 'relativeFile']],
])

const ONLY_IN_THE_EDITOR = /^(command:.+|workspaceFolder(Basename)?:.+|execPath|defaultBuildTask)$/
const SECRET_SETTING = /(pass(word|wd|phrase)?|secret|token|api.?key)$/i

export function editorVariable(name: string, scope: Scope): Template | undefined {
  if (['workspaceFolder', 'workspaceRoot', 'fileWorkspaceFolder', 'cwd'].includes(name)) {
    return [scope.workspaceFolder()]
  }
  if (name === 'workspaceFolderBasename' || name === 'workspaceRootFolderName') {
    scope.provide(scope.workspaceFolder())
    return [{ expansion: 'WORKSPACE_FOLDER##*/' }]
  }
  if (name === 'pathSeparator' || name === '/') return ['/']
  if (name === 'userHome') return [scope.variable('HOME')]
  if (name.startsWith('env:')) {
    return [{ ...scope.variable(name.slice('env:'.length)), splits: true, optional: true }]
  }
  if (name.startsWith('config:')) return setting(name.slice('config:'.length), scope)
  if (ONLY_IN_THE_EDITOR.test(name)) {
    throw new Skip(`Only VS Code can work out \${${name}}. Use an input in its place.`)
  }
  const input = INPUTS.get(name)
  return input ? [scope.input(name, name, input)] : fromFile(name, scope)
}

function fromFile(name: string, scope: Scope): Template | undefined {
  const derivation = FROM_FILE.get(name)
  if (!derivation) return undefined
  const [variable, bash, ...uses] = derivation
  for (const used of uses) fromFile(used, scope)
  if (bash.includes('$WORKSPACE_FOLDER')) scope.provide(scope.workspaceFolder())
  const { expansion, input } = scope.input('file', 'file', FILE)
  scope.preamble.add(`${variable}=${bash.replaceAll('INPUT_FILE', expansion)}`)
  return [{ expansion: variable, input }]
}

/** Its value is not copied from settings.json, which is often personal and not committed. */
function setting(key: string, scope: Scope): Template {
  if (SECRET_SETTING.test(key)) return [scope.secret(key)]
  scope.notes.add(`The VS Code setting "${key}" is now an input. Give it a default in the script.`)
  const description = `What the VS Code setting ${key} held`
  return [scope.input(`config:${key}`, key, { type: 'string', description, required: true })]
}
