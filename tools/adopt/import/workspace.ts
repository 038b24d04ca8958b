// The members of an npm, Yarn, pnpm or Bun workspace, and the scripts that many of them have.
import { join, posix } from 'node:path'
import { globSync } from 'tinyglobby'
import { isFile } from '../../base/files.js'
import { listOf, recordOf } from '../../base/json.js'
import { readManifest } from '../../base/manifest.js'
import { runScriptCommand } from '../../generate/package-managers.js'
import { shellWord } from '../../generate/shell.js'
import { textOf, type Draft } from './entry.js'
import { managerFor } from './package-scripts.js'
import { readSource } from './source-file.js'
import { eachOf } from './spellings.js'
import { readYaml } from './syntaxes.js'

/** Fewer members than this each get an action of their own for a script. */
export const FEWEST_SHARING = 3

/** The folder's package.json, then those of its members. */
export function findManifests(folder: string): string[] {
  const { workspaces } = readManifest(folder)
  const pnpm = join(folder, 'pnpm-workspace.yaml')
  const listed = isFile(pnpm) ? readSource(folder, pnpm, readYaml).document : workspaces
  const globs = listOf(Array.isArray(listed) ? listed : recordOf(listed).packages)
    .flatMap((glob) => textOf(glob) ?? [])
    .map((glob) => `${glob.replace(/\/$/, '')}/package.json`)
  const members = globSync(globs, { cwd: folder, ignore: ['**/node_modules/**'] })
  const inside = members.filter((path) => !path.startsWith('../')).sort()
  return [...new Set([...eachOf('package.json')(folder), ...inside])]
}

/** One action for the script `name` of several members, in place of their `drafts`. */
export function sharedDraft(root: string, name: string, drafts: Draft[]): Draft {
  const folders = inBuildOrder(
    root,
    drafts.flatMap(({ member }) => member ?? []),
  )
  const secrets = [...new Set(drafts.flatMap(({ definition }) => definition.secrets ?? []))]
  const run = runScriptCommand(managerFor(root, '.'), name, '"$@"')
  const line = [...run.slice(0, -1).map(shellWord), ...run.slice(-1)].join(' ')
  return {
    notes: [],
    definition: {
      name: `workspace: ${name}`,
      description: `Run the script "${name}" in one member of the workspace, or in all ${folders.length} that have it`,
      category: 'Workspace',
      secrets: secrets.length > 0 ? secrets : undefined,
      stdin: true,
      inputs: {
        member: {
          type: 'choice',
          description: 'Where to run it. Without this, in each in turn',
          positional: true,
          options: folders,
        },
        ...drafts[0]?.definition.inputs,
      },
      command: [
        'folders=(',
        ...folders.map((folder) => `  ${shellWord(folder)}`),
        ')',
        '[ -z "$INPUT_MEMBER" ] || folders=("$INPUT_MEMBER")',
        `for folder in "\${folders[@]}"; do (cd "./$folder" && ${line}); done`,
      ].join('\n'),
    },
  }
}

/** Each after the members that it depends on, also by way of one that lacks the script. */
function inBuildOrder(root: string, folders: string[]): string[] {
  const manifests = new Map(
    findManifests(root)
      .map((path) => posix.dirname(path))
      .map((folder) => [folder, readManifest(join(root, folder))]),
  )
  const folderOf = new Map([...manifests].map(([folder, { name }]) => [name, folder]))
  const seen = new Set<string>()
  const ordered: string[] = []
  const visit = (folder: string | undefined): void => {
    if (folder === undefined || seen.has(folder)) return
    seen.add(folder)
    const { dependencies, devDependencies } = manifests.get(folder) ?? {}
    const names = Object.keys({ ...recordOf(dependencies), ...recordOf(devDependencies) })
    for (const name of names) visit(folderOf.get(name))
    if (folders.includes(folder)) ordered.push(folder)
  }
  folders.forEach(visit)
  return ordered
}
