// A backup of the first release does not list its files, so the list is made from what it holds.
import { hash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { withoutSecrets } from '../../policy/secrets.js'
import { git } from '../../process/git.js'
import type { BackupPaths } from '../../state/backups.js'
import { filesIn, stampOf, statsOf } from './files.js'
import { headOf, type HiddenFile, type Manifest, type WorkTree } from './manifest.js'

// Any command may get here, so nothing runs that a repository's config names.
const LIST = ['-c', 'core.fsmonitor=false', 'ls-files', '--stage', '-z']

export async function describeBackup(
  workTree: WorkTree,
  paths: BackupPaths,
  { deleted, writtenAt = 0 }: Manifest,
): Promise<{ files: HiddenFile[]; head?: string }> {
  const { top, gitFolder } = workTree
  const env = { ...withoutSecrets(process.env), GIT_INDEX_FILE: join(paths.scratch, 'index') }
  const listed = await git(LIST, { cwd: top, env }).catch(() => '')
  const blobs = new Map(
    [...listed.matchAll(/\d+ (\w+) \d\t([^\0]+)\0/g)].map(([, blob, path]) => [path, blob]),
  )
  const describe = (path: string, wasThere: boolean): HiddenFile => {
    const isStaged = holdsBlob(join(top, path), blobs.get(path))
    return { path, place: path, wasThere, stamp: isStaged ? stampOf(join(top, path)) : 'unknown' }
  }
  const hasMoved = ['HEAD', 'logs/HEAD'].some(
    (name) => (statsOf(join(gitFolder, name))?.mtimeMs ?? 0) > writtenAt,
  )
  return {
    head: hasMoved ? undefined : headOf(workTree),
    files: [
      ...filesIn(paths.unstaged).map((path) => describe(path, true)),
      ...deleted.map((path) => describe(path, false)),
    ],
  }
}

function holdsBlob(file: string, blob: string | undefined): boolean {
  if (!blob || !statsOf(file)?.isFile()) return false
  const bytes = readFileSync(file)
  const object = Buffer.concat([Buffer.from(`blob ${bytes.length}\0`), bytes])
  return hash(blob.length === 40 ? 'sha1' : 'sha256', object) === blob
}
