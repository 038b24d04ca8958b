import { existsSync } from 'node:fs'
import { textIfThere } from '../base/files.js'
import { findGitPlace } from './git-folder.js'
import { askGit } from './git.js'

const HASH = /^(?:[0-9a-f]{40}|[0-9a-f]{64})$/

/** The commit that is checked out, or null. Every run asks, so git starts only for rare layouts. */
export function headCommit(root: string): string | null {
  const place = findGitPlace(root)
  if (!place) return process.env.GIT_DIR ? headByGit(root, process.env.GIT_DIR) : null

  // A linked work tree has its own HEAD, and shares the branches.
  const { gitFolder, commonFolder: shared } = place
  const head = readText(`${gitFolder}/HEAD`) ?? ''
  if (HASH.test(head)) return head
  const branch = /^ref: (refs\/heads\/.+)$/.exec(head)?.[1]
  if (!branch || existsSync(`${shared}/reftable`)) return headByGit(root, gitFolder)

  const target = readText(`${shared}/${branch}`) ?? packedRef(shared, branch)
  if (target === undefined) return null // The branch has no commit yet.
  return HASH.test(target) ? target : headByGit(root, gitFolder)
}

function packedRef(gitFolder: string, name: string): string | undefined {
  const lines = `${readText(`${gitFolder}/packed-refs`) ?? ''}\n`
  const end = lines.indexOf(` ${name}\n`)
  return end === -1 ? undefined : lines.slice(lines.lastIndexOf('\n', end) + 1, end)
}

function headByGit(root: string, gitFolder: string): string | null {
  return askGit(root, ['--git-dir', gitFolder, 'rev-parse', '--verify', 'HEAD']) ?? null
}

function readText(path: string): string | undefined {
  return textIfThere(path)?.trim()
}
