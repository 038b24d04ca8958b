import { lstatSync, type Stats } from 'node:fs'
import { upwardFrom } from '../base/files.js'
import { hashOf } from '../base/hash.js'
import { git } from '../process/git.js'
import { headCommit } from '../process/head-commit.js'
import { withoutSecrets } from './secrets.js'

// Not `git status`, which runs the filters that a repository's config names.
const LIST = [
  '-c',
  'core.fsmonitor=false',
  'ls-files',
  '-z',
  '--stage',
  '--others',
  '--exclude-standard',
]

export interface Fingerprint {
  /** Differs once a file that git does not ignore has changed, or been staged or committed. */
  tree: string
  /** When the last of those files changed, in milliseconds since 1970. */
  changedAt: number
}

export async function workTreeFingerprint(root: string): Promise<Fingerprint> {
  const entries = await listEntries(root)
  let changedAt = 0
  const stamps = entries.map((entry) => {
    const path = `${root}/${entry.replace(/^\d+ \w+ \d\t/, '')}`
    const stats = lstatOf(path)
    // A removal shows in the nearest folder that is left.
    const witness = stats ?? upwardFrom(path).map(lstatOf).find(Boolean)
    changedAt = Math.max(changedAt, witness?.ctimeMs ?? 0)
    return stats ? `${stats.size} ${stats.mtimeMs}` : 'gone'
  })
  return { tree: hashOf([headCommit(root), ...entries, ...stamps].join('\0')), changedAt }
}

async function listEntries(root: string): Promise<string[]> {
  try {
    const listed = await git(LIST, { cwd: root, env: withoutSecrets(process.env) })
    return listed.split('\0').filter(Boolean)
  } catch {
    const { findFiles } = await import('../catalog/find-files.js')
    return (await findFiles(root, ['**'])).sort()
  }
}

function lstatOf(path: string): Stats | undefined {
  try {
    return lstatSync(path)
  } catch {
    return undefined
  }
}
