// Shields the state from "git clean" and "git stash". Both pass over a folder that is a repository of
// its own, so the state gets a `.git` file that names an empty one. The state thus stays in the work
// tree, the only place that a container or an agent's sandbox is sure to share and may write.
//
// "git add" takes such a folder unless it is ignored from outside. So the empty repository lies
// in git's own folder, as the rule that ignores the state does, and neither outlives the other.
import { spawnSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { appendFileSync, existsSync, mkdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { deflateSync } from 'node:zlib'
import { statOf, textIfThere } from '../base/files.js'
import { findGitPlace, type GitPlace } from '../process/git-folder.js'
import { giveToFolderOwner } from '../process/ownership.js'

const EMPTY_REPOSITORY = 'ops-shield'
const SHA_256_CONFIG = '[core]\nrepositoryformatversion = 1\n[extensions]\nobjectformat = sha256\n'
const USUAL_PLACE = '.ops/.state'
/** A line of a .gitignore that may bring the state back into sight, such as `!.ops/**`. */
const MAY_UNIGNORE = /^!.*(?:[*?\]]|state)\/?\s*$/m

export type Shielding = 'shielded' | 'no repository' | 'unwritable' | 'not ignored'

/** Writes only what is missing, so it costs a few reads, and works where git's folder is read-only. */
export function shield(stateFolder: string): Shielding {
  try {
    const state = realpathSync.native(stateFolder)
    const place = findGitPlace(dirname(state))
    // A container may have a linked work tree without its git folder.
    if (!place || !existsSync(place.gitFolder)) return 'no repository'
    const marker = join(state, '.git')
    const empty = join(place.gitFolder, EMPTY_REPOSITORY)
    if (!exclude(place, state)) {
      if (textIfThere(marker)?.includes(EMPTY_REPOSITORY)) rmSync(marker)
      return 'not ignored'
    }
    const isWhole = existsSync(join(empty, 'refs')) && statOf(join(empty, 'HEAD'))?.size
    if (!isWhole) makeEmptyRepository(empty, place)
    put(marker, `gitdir: ${place.isApart ? empty : relative(state, empty)}\n`)
    return 'shielded'
  } catch {
    return 'unwritable'
  }
}

/** It has one commit, without which "git add -f ." and "git stash -a -- ." would fail on it. */
function makeEmptyRepository(folder: string, { commonFolder }: GitPlace): void {
  const isSha256 = /objectformat *= *sha256/i.test(textIfThere(join(commonFolder, 'config')) ?? '')
  const idOf = (object: string): string =>
    createHash(isSha256 ? 'sha256' : 'sha1')
      .update(object)
      .digest('hex')
  const author = 'ops <> 0 +0000'
  // Git knows the empty tree without a file.
  const text = `tree ${idOf('tree 0\0')}\nauthor ${author}\ncommitter ${author}\n\nEmpty\n`
  const commit = `commit ${text.length}\0${text}`
  const id = idOf(commit)
  const objects = `objects/${id.slice(0, 2)}`
  for (const name of ['', 'refs', 'objects', objects]) makeFolder(join(folder, name))
  put(join(folder, objects, id.slice(2)), deflateSync(commit))
  if (isSha256) put(join(folder, 'config'), SHA_256_CONFIG)
  put(join(folder, 'HEAD'), `${id}\n`)
}

/** Says whether git now ignores the state. */
function exclude(place: GitPlace, state: string): boolean {
  const path = relative(place.top, state)
  // The place is unusual if `.ops` is a link.
  const rule = state.endsWith(`/${USUAL_PLACE}`)
    ? `**/${USUAL_PLACE}`
    : `/${path.replace(/[\\*?[ ]/g, '\\$&')}`
  const file = join(place.commonFolder, 'info/exclude')
  if (!textIfThere(file)?.split(/\r?\n/).includes(rule)) {
    makeFolder(dirname(file))
    appendFileSync(file, `\n# What ops keeps between runs\n${rule}\n`)
    giveToFolderOwner(file)
  }
  return !mayBeUnignored(place.top, path) || !gitSees(place, path)
}

/** The user's .gitignore files overrule info/exclude. */
function mayBeUnignored(top: string, path: string): boolean {
  const parts = path.split('/')
  return parts.some((_, depth) =>
    MAY_UNIGNORE.test(textIfThere(join(top, ...parts.slice(0, depth), '.gitignore')) ?? ''),
  )
}

function gitSees({ top, gitFolder }: GitPlace, path: string): boolean {
  const repository = [`--git-dir=${gitFolder}`, `--work-tree=${top}`]
  const { status } = spawnSync('git', [...repository, 'check-ignore', '--no-index', `./${path}`], {
    cwd: top,
    env: { PATH: process.env.PATH },
    stdio: 'ignore',
  })
  return status === 1
}

function makeFolder(path: string): void {
  if (existsSync(path)) return
  mkdirSync(path, { recursive: true })
  giveToFolderOwner(path)
}

function put(path: string, content: string | Buffer): void {
  if (textIfThere(path) === content) return
  writeFileSync(path, content)
  giveToFolderOwner(path)
}
