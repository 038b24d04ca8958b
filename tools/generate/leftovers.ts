import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { TOOLS_FOLDER } from '../catalog/paths.js'
import { WORKFLOWS_FOLDER, workflowSignature } from './emitters/github-workflows.js'
import { SKILLS_FOLDER } from './emitters/skills.js'
import { listFolder } from './existing-files.js'
import { SIGNATURE } from './generated-file.js'
import { isToolSpec } from './tool-spec.js'

interface SharedFolder {
  folder: string
  /** For an entry of the folder: the path, from the folder, of the file that ops would write. */
  fileOf: (entry: string) => string | undefined
  isOurs: (entry: string, content: string) => boolean
}

/** Folders where ops gen adds and removes files, and where users may keep their own. */
const SHARED_FOLDERS: readonly SharedFolder[] = [
  {
    folder: TOOLS_FOLDER,
    fileOf: (entry) => (entry.endsWith('.json') ? entry : undefined),
    isOurs: (entry, content) => isToolSpec(JSON.parse(content), entry.slice(0, -'.json'.length)),
  },
  {
    folder: SKILLS_FOLDER,
    fileOf: (entry) => (entry.startsWith('ops-') ? `${entry}/SKILL.md` : undefined),
    isOurs: (entry, content) =>
      content.includes(SIGNATURE) && content.split(/\r?\n/).includes(`name: ${entry}`),
  },
  {
    folder: WORKFLOWS_FOLDER,
    fileOf: (entry) => (entry.startsWith('ops-') ? entry : undefined),
    isOurs: (entry, content) => content.includes(workflowSignature(entry)),
  },
]

/** Files that we wrote and that no script explains any more. */
export function findLeftovers(root: string, wanted: ReadonlySet<string>): string[] {
  return SHARED_FOLDERS.flatMap(({ folder, fileOf, isOurs }) =>
    listFolder(root, folder).flatMap((entry) => {
      const file = entry.isSymbolicLink() ? undefined : fileOf(entry.name)
      const path = `${folder}/${file}`
      try {
        return file &&
          !wanted.has(path) &&
          isOurs(entry.name, readFileSync(join(root, path), 'utf8'))
          ? path
          : []
      } catch {
        return [] // What cannot be read or parsed is not known to be ours, so it stays.
      }
    }),
  )
}
