import { existsSync, mkdirSync, realpathSync, statSync } from 'node:fs'
import { dirname, isAbsolute, join } from 'node:path'

const OTHERS_MAY_WRITE = 0o022
const OTHERS_MAY_ENTER = 0o077
/** What marks the top of a repository, all of which an agent's sandbox may write. */
const REPOSITORY_MARKS = ['.ops', '.git']

/**
 * Makes the folder of the compile cache. Whoever can write there can run code in ops, so there is
 * none unless only this user can, and only from outside a sandbox.
 */
export function makeCacheFolder(env: NodeJS.ProcessEnv): string | undefined {
  const { XDG_CACHE_HOME = '', HOME = '', TMPDIR = '' } = env
  const [base, ...names] = isAbsolute(XDG_CACHE_HOME) ? [XDG_CACHE_HOME] : [HOME, '.cache']
  if (!isAbsolute(base)) return undefined
  try {
    const temporary = existsSync(TMPDIR) ? realpathSync.native(TMPDIR) : undefined
    const checked = new Set<string>()
    const isSafe = (path: string): boolean => {
      if (checked.has(path)) return true
      checked.add(path)
      return path !== temporary && isGuarded(path) && isSafe(dirname(path))
    }
    let folder = realpathSync.native(base)
    for (const name of [...names, 'ops-as-code']) {
      if (!isSafe(folder)) return undefined
      mkdirSync(join(folder, name), { recursive: true, mode: 0o700 })
      folder = realpathSync.native(join(folder, name))
    }
    const { uid, mode } = statSync(folder)
    const isPrivate = uid === process.geteuid?.() && !(mode & OTHERS_MAY_ENTER)
    return isPrivate && isSafe(folder) ? folder : undefined
  } catch {
    // A home that is missing or read-only only makes each start slower.
    return undefined
  }
}

/** Can no other user, and no agent in a repository, replace what this folder holds? */
function isGuarded(folder: string): boolean {
  const { uid, mode } = statSync(folder)
  if ((uid !== 0 && uid !== process.geteuid?.()) || mode & OTHERS_MAY_WRITE) return false
  return !REPOSITORY_MARKS.some((name) => existsSync(`${folder}/${name}`))
}
