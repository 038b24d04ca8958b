import { lstatSync } from 'node:fs'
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

/** Differs once a file that git does not ignore has changed, or been staged or committed. */
export async function workTreeFingerprint(root: string): Promise<string> {
  const entries = await listEntries(root)
  const stamps = entries.map((entry) => stamp(`${root}/${entry.replace(/^\d+ \w+ \d\t/, '')}`))
  return hashOf([headCommit(root), ...entries, ...stamps].join('\0'))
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

function stamp(path: string): string {
  try {
    const { size, mtimeMs } = lstatSync(path)
    return `${size} ${mtimeMs}`
  } catch {
    return 'gone'
  }
}
