import { readdirSync, readFileSync, statSync, type Dirent } from 'node:fs'
import { join, posix } from 'node:path'
import { codeOf, messageOf } from '../base/errors.js'
import { compareText } from '../base/text.js'
import { Failure } from '../define/failure.js'

export interface ExistingFile {
  bytes: Buffer
  executable: boolean
}

export function readExisting(root: string, path: string): ExistingFile | undefined {
  return unlessMissing(path, () => {
    const stats = statSync(join(root, path))
    if (!stats.isFile()) {
      const what = stats.isDirectory() ? 'a folder' : 'not a regular file'
      const message = `${path} is ${what}, but ops gen writes a file there. Move it away.`
      throw new Failure('INVALID_DEFINITION', message)
    }
    return { bytes: readFileSync(join(root, path)), executable: (stats.mode & 0o100) !== 0 }
  })
}

export function listFolder(root: string, folder: string): Dirent[] {
  const read = (): Dirent[] => readdirSync(join(root, folder), { withFileTypes: true })
  const entries = unlessMissing(folder, read) ?? []
  return entries.sort((left, right) => compareText(left.name, right.name))
}

/** `readme.md` for `README.md`, where only that exists. */
export function inExistingCase(root: string, path: string): string {
  const { dir, base } = posix.parse(path)
  const names = listFolder(root, dir)
    .map((entry) => entry.name)
    .filter((name) => name.toLowerCase() === base.toLowerCase())
  return names.includes(base) ? path : posix.join(dir, names[0] ?? base)
}

// Missing is never an error: another `ops gen` may have just removed the file.
function unlessMissing<Value>(path: string, read: () => Value): Value | undefined {
  try {
    return read()
  } catch (error) {
    if (error instanceof Failure) throw error
    if (codeOf(error) === 'ENOENT') return undefined
    const problem =
      codeOf(error) === 'ENOTDIR'
        ? 'needs a folder where there is a file. Move that file away.'
        : `cannot be read (${messageOf(error)}). Check its permissions and links.`
    throw new Failure('INVALID_DEFINITION', `${path} ${problem}`)
  }
}
