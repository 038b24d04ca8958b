// A lifeline is a FIFO that a process keeps open for reading. The kernel closes it when the process
// dies, and from then on refuses to open it for writing. Unlike a pid, that holds across PID and
// network namespaces and on a read-only mount. Node opens files so that no child inherits them.
import {
  closeSync,
  constants,
  existsSync,
  linkSync,
  lstatSync,
  openSync,
  readdirSync,
  renameSync,
  rmSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { codeOf } from '../base/errors.js'
import { birthOf, lifeByBirth, lifeByNumber, type Life } from './alive.js'
import { giveToFolderOwner } from './ownership.js'
import { makeFifo, makeFifoMeanwhile } from './pipes/named.js'
import { randomHex } from './random.js'
import { vantageOn } from './vantage.js'
import { hasWatchdog } from './watchdog.js'

/** machine-kernel-numbering-pid-birth-random. It has no dot, so it can be a part of a file name. */
const NAME = /^(\w+)-(\w+)-(\w+)-(\d+)-(\w*)-\w+$/
const UNFINISHED = '.new'
const ABANDONED_AFTER_MS = 3_600_000

/** How a record names the process that wrote it. Those of the first release have no lifeline. */
export interface Holder {
  lifeline?: string
  pid?: number
  birth?: string
  /** In milliseconds since 1970. It helps to judge a record that has no lifeline. */
  writtenAt?: number
}

/** By folder. */
const held = new Map<string, { name: string; fifo?: number }>()

/** Gives the name of this process's lifeline in a folder, which must exist and hold nothing else. */
export function holdLifeline(folder: string, prepared?: string): string {
  const before = held.get(folder)
  if (before && existsSync(`${folder}/${before.name}`)) return before.name
  if (before?.fifo !== undefined) closeSync(before.fifo)
  if (held.size === 0) process.once('exit', removeOwn)
  const name = before?.name ?? prepared ?? newName(folder)
  held.set(folder, { name })
  removeDead(folder)
  held.set(folder, { name, fifo: create(`${folder}/${name}`) })
  return name
}

/** Spares `holdLifeline` the wait for its FIFO, in a process that has started nothing yet. */
export async function holdLifelineSoon(folder: string): Promise<void> {
  if (held.has(folder) || hasWatchdog()) return
  const name = newName(folder)
  const unfinished = join(folder, name + UNFINISHED)
  await makeFifoMeanwhile(unfinished)
  if (held.has(folder)) rmSync(unfinished, { force: true })
  else holdLifeline(folder, name)
}

/** It only reads. */
export function lifeOf(folder: string, { lifeline, pid, birth, writtenAt }: Holder): Life {
  if (lifeline === undefined) return pid ? lifeByNumber(pid, birth, writtenAt) : 'dead'
  const [, machine, kernel, numbering, ownPid, ownBirth] = NAME.exec(lifeline) ?? []
  if (!machine) return 'dead'
  const found = probe(`${folder}/${lifeline}`)
  if (found === 'held') return 'alive'

  const here = vantageOn(folder)
  if (kernel !== here.kernel) {
    // A FIFO joins only the processes of one kernel. On one machine, another kernel is a past boot.
    return found === 'missing' || machine === here.machine ? 'dead' : 'unknown'
  }
  if (found === 'let go') return 'dead'
  if (numbering === here.numbering && ownBirth) {
    return lifeByBirth(Number(ownPid), ownBirth)
  }
  return found === 'missing' ? 'dead' : 'unknown'
}

function newName(folder: string): string {
  const { machine, kernel, numbering } = vantageOn(folder)
  const random = randomHex(3)
  return [machine, kernel, numbering, process.pid, birthOf(process.pid), random].join('-')
}

/** The FIFO gets its name only once it is open, since until then it looks like that of the dead. */
function create(path: string): number | undefined {
  const unfinished = path + UNFINISHED
  let fifo: number | undefined
  try {
    if (!linkToOwn(unfinished)) makeFifo(unfinished)
    fifo = openSync(unfinished, constants.O_RDONLY | constants.O_NONBLOCK)
    giveToFolderOwner(unfinished)
    renameSync(unfinished, path)
    return fifo
  } catch {
    if (fifo !== undefined) closeSync(fifo)
    rmSync(unfinished, { force: true })
    // Some file systems have no FIFOs. A plain file still shows, by going, that its process ended.
    writeFileSync(path, '')
    giveToFolderOwner(path)
    return undefined
  }
}

/** One FIFO can stand in several folders of a disk, which spares starting mkfifo again. */
function linkToOwn(path: string): boolean {
  const [folder, own] = [...held].find(([, { fifo }]) => fifo !== undefined) ?? []
  try {
    if (own) linkSync(`${folder}/${own.name}`, path)
    return own !== undefined
  } catch {
    return false
  }
}

function probe(path: string): 'held' | 'let go' | 'missing' | 'unclear' {
  try {
    if (!lstatSync(path).isFIFO()) return 'unclear'
    closeSync(openSync(path, constants.O_WRONLY | constants.O_NONBLOCK))
    return 'held'
  } catch (error) {
    if (codeOf(error) === 'ENXIO') return 'let go'
    return codeOf(error) === 'ENOENT' ? 'missing' : 'unclear'
  }
}

function removeDead(folder: string): void {
  for (const name of readdirSync(folder)) {
    const path = `${folder}/${name}`
    try {
      const isOver = name.endsWith(UNFINISHED)
        ? Date.now() - lstatSync(path).mtimeMs > ABANDONED_AFTER_MS
        : NAME.test(name) && lifeOf(folder, { lifeline: name }) === 'dead'
      if (isOver) unlinkSync(path)
    } catch {
      // Another process was quicker.
    }
  }
}

/** Many programs that copy a folder fail on a FIFO, so none is left lying. */
function removeOwn(): void {
  for (const [folder, { name }] of held) {
    try {
      unlinkSync(`${folder}/${name}`)
      removeDead(folder)
    } catch {
      // The next process to hold a lifeline here removes it.
    }
  }
}
