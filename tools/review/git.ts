import { spawnSync } from 'node:child_process'
import { Failure } from '../define/failure.js'

/** Gives stdout, or throws with what git said. */
export function git(cwd: string, args: string[], input?: string): Buffer {
  const { status, stdout, stderr, error } = spawnSync('git', args, {
    cwd,
    input,
    maxBuffer: Infinity,
  })
  if (status === 0) return stdout
  const cause = error?.message ?? stderr.toString().trim()
  throw new Failure('UNAVAILABLE', `ops diff needs git and a git repository: ${cause}`)
}

/** The text of each blob, named by its hash or as `commit:path`, read by one process. */
export function readBlobs(cwd: string, names: readonly string[]): (string | undefined)[] {
  return readBlobBytes(cwd, names).map((bytes) => bytes && new TextDecoder().decode(bytes))
}

export function readBlobBytes(cwd: string, names: readonly string[]): (Buffer | undefined)[] {
  if (names.length === 0) return []
  const output = git(cwd, ['cat-file', '--batch', '--follow-symlinks'], `${names.join('\n')}\n`)
  let position = 0
  return names.map(() => {
    const start = output.indexOf('\n', position) + 1
    const header = output.toString('utf8', position, start - 1)
    const size = / (\d+)$/.exec(header)?.[1]
    position = size === undefined ? start : start + Number(size) + 1
    if (!/^\w+ blob \d+$/.test(header)) return undefined
    return output.subarray(start, position - 1)
  })
}

/** From the top of the repository: each file that differs from a commit, with its blob there. */
export function changedFiles(top: string, commit: string): Map<string, string | undefined> {
  const list = (...args: string[]): string[] => git(top, args).toString().split('\0').slice(0, -1)
  const files = new Map<string, string | undefined>()
  for (const path of list('ls-files', '-z', '--others', '--exclude-standard')) {
    files.set(path, undefined)
  }
  const options = ['--raw', '-z', '--no-abbrev', '--no-renames', '--ignore-submodules=none']
  const entries = list('diff', ...options, commit, '--')
  for (let index = 0; index < entries.length; index += 2) {
    const [, , blob, , status] = entries[index]!.split(' ')
    files.set(entries[index + 1]!, status === 'A' ? undefined : blob)
  }
  return files
}
