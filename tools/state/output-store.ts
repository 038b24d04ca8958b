// Copies of what cached runs made: a folder for each result, of which the least recently used go.
import fs from 'node:fs'
import { dirname, join } from 'node:path'
import { messageOf } from '../base/errors.js'
import { statOf, textIfThere } from '../base/files.js'
import { isInside, resolvePath } from '../base/resolve-path.js'
import { writeStateFile } from './files.js'
import { stateFolder, statePath } from './folder.js'

const FOLDER = 'outputs'
const INDEX = 'index.json'
const MOST_BYTES = 2 * 1024 ** 3
const MOST_RESULTS = 500
/** A file takes at least a block of the disk. */
const BLOCK_BYTES = 4096
const HOUR_MS = 3_600_000

export interface Stored<About = unknown> {
  folder: string
  /** Relative to the root. Each copy is named by its place in this list. */
  files: string[]
  bytes: number
  about: About
}

/** Gives the reason if they are not stored. */
export function storeOutputs(
  root: string,
  key: string,
  files: string[],
  about: unknown,
): string | undefined {
  let draft: string | undefined
  try {
    const astray = files.find((file) => !isPlainlyInside(root, file))
    if (astray) return `${astray} is outside the repository, or behind a link`
    const sizes = files.map((file) => Math.max(fs.lstatSync(join(root, file)).size, BLOCK_BYTES))
    const bytes = sizes.reduce((sum, size) => sum + size, 0)
    if (bytes > MOST_BYTES / 2) return 'they are over 1 GB'

    const store = stateFolder(root, FOLDER)
    const folder = (draft = fs.mkdtempSync(join(store, 'draft-')))
    files.forEach((file, index) => copy(join(root, file), join(folder, String(index))))
    writeStateFile(join(folder, INDEX), JSON.stringify({ files, bytes, about }))
    fs.rmSync(join(store, key), { recursive: true, force: true })
    fs.renameSync(folder, join(store, key))
    evict(store)
    return undefined
  } catch (error) {
    if (draft) fs.rmSync(draft, { recursive: true, force: true })
    return messageOf(error)
  }
}

export function readStored(root: string, key: string): Stored | undefined {
  return readFolder(join(statePath(root), FOLDER, key))
}

export function copyOutputsBack(root: string, { folder, files }: Stored, wanted: string[]): void {
  const places = new Map(files.map((file, index) => [file, index]))
  for (const file of wanted) {
    if (!isPlainlyInside(root, file)) throw new Error(`${file} is behind a link.`)
    const target = join(root, file)
    fs.mkdirSync(dirname(target), { recursive: true })
    // Not written in place: it may be a link, or a program that is running.
    fs.rmSync(target, { force: true })
    copy(join(folder, String(places.get(file))), target)
  }
  fs.utimesSync(folder, new Date(), new Date())
}

function readFolder(folder: string): Stored | undefined {
  try {
    return { ...(JSON.parse(textIfThere(join(folder, INDEX)) ?? '') as Stored), folder }
  } catch {
    return undefined
  }
}

function isPlainlyInside(root: string, file: string): boolean {
  const path = join(root, file)
  return isInside(root, path) && resolvePath(root, file).entry === path
}

function copy(from: string, to: string): void {
  if (fs.lstatSync(from).isSymbolicLink()) fs.symlinkSync(fs.readlinkSync(from), to)
  else fs.copyFileSync(from, to, fs.constants.COPYFILE_FICLONE)
}

function evict(store: string): void {
  const newestFirst = fs
    .readdirSync(store)
    .map((name) => ({ path: join(store, name), time: statOf(join(store, name))?.mtimeMs ?? 0 }))
    .sort((a, b) => b.time - a.time)
  let total = 0
  for (const [index, { path, time }] of newestFirst.entries()) {
    const bytes = readFolder(path)?.bytes
    total += bytes ?? 0
    // A folder without an index may be one that another run is still filling.
    const isDue =
      bytes === undefined
        ? Date.now() - time > HOUR_MS
        : total > MOST_BYTES || index >= MOST_RESULTS
    if (isDue) fs.rmSync(path, { recursive: true, force: true })
  }
}
