// How the code that a call reaches differs from what the team has reviewed.
import { structuredPatch } from 'diff'
import { askGit } from '../process/git.js'
import { readBlobBytes } from './git.js'

const DIFF_WITHIN_MS = 2000

export interface ReviewedBase {
  ref: string
  commit: string
}

export interface CodeChange {
  /** From the root. */
  path: string
  status: 'added' | 'changed' | 'removed'
  /** A unified diff, whole, or a line that says why there is none. */
  lines: string[]
}

/** The remote's default branch as last fetched, or else HEAD. Null where nothing is committed. */
export function reviewedBase(root: string): ReviewedBase | null {
  const remotes = askGit(root, ['remote'])?.split('\n').filter(Boolean) ?? []
  const refs = (remotes.includes('origin') ? ['origin'] : ['origin', ...remotes]).flatMap(
    (remote) => {
      // In full, since a local branch or a tag may be named origin/main.
      const folder = `refs/remotes/${remote}`
      const usual = ['HEAD', 'main', 'master'].map((branch) => `${folder}/${branch}`)
      // A remote that was added, and not cloned, has no HEAD.
      const all = askGit(root, ['for-each-ref', '--count=2', '--format=%(refname)', folder])
      return all && !all.includes('\n') ? [...usual, all] : usual
    },
  )
  for (const ref of [...refs, 'HEAD']) {
    const exists = ref === 'HEAD' || askGit(root, ['show-ref', '--verify', ref])
    const commit = exists && askGit(root, ['rev-parse', '--verify', `${ref}^{commit}`])
    if (!commit) continue
    const named = ref === 'HEAD' ? ref : (askGit(root, ['symbolic-ref', ref]) ?? ref)
    return { ref: named.replace('refs/remotes/', ''), commit }
  }
  return null
}

/** From the root: the files that a commit has below it. */
export function filesAt(root: string, { commit }: ReviewedBase): string[] {
  return (
    askGit(root, ['ls-tree', '-r', '-z', '--name-only', commit])?.split('\0').filter(Boolean) ?? []
  )
}

/**
 * Compares the bytes themselves. `git diff` passes over what is ignored or marked as unchanged, and
 * runs the filters that the checkout names. A file that is `undefined` is not in the work tree.
 */
export function codeChanges(
  root: string,
  base: ReviewedBase | null,
  files: ReadonlyMap<string, Buffer | undefined>,
): CodeChange[] {
  const before = base ? readAt(root, base, [...files.keys()]) : new Map<string, undefined>()
  return [...files].flatMap(([path, now]) => changeOf(path, before.get(path), now) ?? [])
}

function changeOf(
  path: string,
  before: Buffer | undefined,
  now: Buffer | undefined,
): CodeChange | undefined {
  if (before && now ? before.equals(now) : before === now) return undefined
  const status = before ? (now ? 'changed' : 'removed') : 'added'
  const [old, current] = [before, now].map((bytes) => bytes?.toString() ?? '') as [string, string]
  // As git judges it, but for a script, which runs on though a NUL is put into a later line.
  if (now && /^[^\n]*\0/.test(current.slice(0, 8000)) && current.includes('\ufffd')) {
    return { path, status, lines: [`[not text: ${now.length} bytes, which cannot be shown]`] }
  }
  const lines = diffLines(old.replaceAll('\r\n', '\n'), current.replaceAll('\r\n', '\n'))
  const isUnseen = status === 'changed' && lines.length === 0
  return { path, status, lines: isUnseen ? ['[only line ends or the encoding differ]'] : lines }
}

function readAt(
  root: string,
  { commit }: ReviewedBase,
  paths: string[],
): Map<string, Buffer | undefined> {
  const depth = (askGit(root, ['rev-parse', '--show-prefix']) ?? '').split('/').length - 1
  // Git reads one name a line, and fails for one outside the repository.
  const known = paths.filter(
    (path) => !/[\r\n]/.test(path) && !path.startsWith('../'.repeat(depth + 1)),
  )
  const blobs = readBlobBytes(
    root,
    known.map((path) => `${commit}:./${path}`),
  )
  return new Map(known.map((path, index) => [path, blobs[index]]))
}

function diffLines(before: string, now: string): string[] {
  const options = { context: 3, timeout: DIFF_WITHIN_MS }
  const patch = before && now ? structuredPatch('', '', before, now, '', '', options) : undefined
  if (!patch) return [...marked('-', before), ...marked('+', now)]
  return patch.hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
    ...lines,
  ])
}

function marked(sign: string, text: string): string[] {
  return text === ''
    ? []
    : text
        .replace(/\n$/, '')
        .split('\n')
        .map((line) => sign + line)
}
