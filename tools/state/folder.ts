import { existsSync, statSync } from 'node:fs'
import { uptimeMs } from '../base/clock.js'
import { STATE_FOLDER } from '../catalog/paths.js'
import { giveAllToFolderOwner, isRoot } from '../process/ownership.js'
import { makeStateFolder, writeStateFile } from './files.js'
import { shield } from './shield.js'

export { STATE_FOLDER }

/** A server runs for days, in which its repository may be made or replaced. */
const TEND_EVERY_MS = 5000
const tendedAt = new Map<string, number>()
const checkedAt = new Map<string, number>()

/** Where the state of a repository is, whether or not there is any yet. */
export function statePath(root: string): string {
  return `${root}/${STATE_FOLDER}`
}

/** Creates a folder inside `.ops/.state/`, which ignores itself, and gives its absolute path. */
export function stateFolder(root: string, name = ''): string {
  const state = statePath(root)
  const folder = name ? `${state}/${name}` : state
  if (!existsSync(`${folder}/`)) makeStateFolder(folder)
  else if (!isDue(checkedAt.get(state))) return folder
  const ignoreFile = `${state}/.gitignore`
  // A kill or a full disk can leave it empty.
  const isNew = !statSync(ignoreFile, { throwIfNoEntry: false })?.size
  if (isNew) writeStateFile(ignoreFile, '*\n')
  checkedAt.set(state, uptimeMs())
  tendState(root, isNew)
  return folder
}

/** Keeps git and root from taking away the state, if there is any. It never throws. */
export function tendState(root: string, isNew = false): void {
  const state = statePath(root)
  const last = tendedAt.get(state)
  if (!(isNew || isDue(last)) || !existsSync(state)) return
  // The first release left root's files behind, and so may a library that writes its own.
  if (last === undefined) giveAllToFolderOwner(state)
  if (tendedAt.size === 0 && isRoot()) {
    process.once('exit', () => [...tendedAt.keys()].forEach(giveAllToFolderOwner))
  }
  tendedAt.set(state, uptimeMs())
  shield(state)
}

function isDue(last: number | undefined): boolean {
  return last === undefined || uptimeMs() - last > TEND_EVERY_MS
}
