import { existsSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { textIfThere } from '../base/files.js'
import { askGit } from './git.js'

const HASH = /^(?:[0-9a-f]{40}|[0-9a-f]{64})$/

/** The commit that is checked out, or null. Every run asks, so git starts only for rare layouts. */
export function headCommit(root: string): string | null {
  const gitFolder = findGitFolder(root)
  if (!gitFolder) return process.env.GIT_DIR ? headByGit(root, process.env.GIT_DIR) : null

  const head = readText(join(gitFolder, 'HEAD')) ?? ''
  if (HASH.test(head)) return head
  const branch = /^ref: (refs\/heads\/.+)$/.exec(head)?.[1]
  // A linked worktree has its own HEAD, and shares the branches.
  const shared = resolve(gitFolder, readText(join(gitFolder, 'commondir')) ?? '.')
  if (!branch || existsSync(join(shared, 'reftable'))) return headByGit(root, gitFolder)

  const target = readText(join(shared, branch)) ?? packedRef(shared, branch)
  if (target === undefined) return null // The branch has no commit yet.
  return HASH.test(target) ? target : headByGit(root, gitFolder)
}

function findGitFolder(start: string): string | undefined {
  for (let folder = start; ; folder = dirname(folder)) {
    const dotGit = join(folder, '.git')
    if (existsSync(join(dotGit, 'HEAD'))) return dotGit
    const link = /^gitdir: (.+)$/.exec(readText(dotGit) ?? '')?.[1]
    if (link) return resolve(folder, link)
    if (folder === dirname(folder)) return undefined
  }
}

function packedRef(gitFolder: string, name: string): string | undefined {
  const lines = `${readText(join(gitFolder, 'packed-refs')) ?? ''}\n`
  const end = lines.indexOf(` ${name}\n`)
  return end === -1 ? undefined : lines.slice(lines.lastIndexOf('\n', end) + 1, end)
}

function headByGit(root: string, gitFolder: string): string | null {
  return askGit(root, ['--git-dir', gitFolder, 'rev-parse', '--verify', 'HEAD']) ?? null
}

function readText(path: string): string | undefined {
  return textIfThere(path)?.trim()
}
