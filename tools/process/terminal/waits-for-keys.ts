// Whether a process waits for its terminal, from the system call that Linux shows it to be in.
import {
  closeSync,
  existsSync,
  openSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  readSync,
} from 'node:fs'
import { codeOf } from '../../base/errors.js'

/** The descriptors that a call waits to read from, by its arguments. */
type Awaited = (pid: string, args: bigint[]) => number[]

const READABLE = 1
const MOST_DESCRIPTORS = 1024

const read: Awaited = (_, [fd]) => [Number(fd)]

const poll: Awaited = (pid, [address = 0n, count]) => {
  const list = readMemory(pid, address, Math.min(Number(count), MOST_DESCRIPTORS) * 8)
  return indexes(list.length / 8)
    .filter((index) => list.readInt16LE(index * 8 + 4) & READABLE)
    .map((index) => list.readInt32LE(index * 8))
}

const select: Awaited = (pid, [count, address = 0n]) => {
  const bits = Math.min(Number(count), MOST_DESCRIPTORS)
  const set = readMemory(pid, address, Math.ceil(bits / 8))
  return indexes(bits).filter((fd) => (set[fd >> 3] ?? 0) & (1 << (fd & 7)))
}

const epoll: Awaited = (pid, [fd]) =>
  [...readText(`/proc/${pid}/fdinfo/${fd}`).matchAll(/^tfd: +(\d+) +events: +(\w+)/gm)]
    .filter(([, , events = '']) => parseInt(events, 16) & READABLE)
    .map(([, watched]) => Number(watched))

/** By the number of the system call. `splice` counts as a read. */
const CALLS: Partial<Record<string, Record<string, Awaited>>> = {
  // prettier-ignore
  x64: { 0: read, 19: read, 275: read, 7: poll, 271: poll, 23: select, 270: select, 232: epoll, 281: epoll, 441: epoll },
  arm64: { 63: read, 65: read, 76: read, 73: poll, 72: select, 22: epoll, 441: epoll },
}

/** Of a process and its descendants. Undefined where the system does not say, as on macOS. */
export function waitsForKeys(pid: number, terminalPath: string): boolean | undefined {
  const calls = CALLS[process.arch]
  if (!calls || !existsSync(`/proc/self/task/${process.pid}/children`)) return undefined
  const isTerminal = (member: string, fd: number): boolean =>
    [terminalPath, '/dev/tty'].includes(readlinkSync(`/proc/${member}/fd/${fd}`))

  let answer: boolean | undefined = false
  const members = new Set([String(pid)])
  for (const member of members) {
    try {
      for (const thread of readdirSync(`/proc/${member}/task`)) {
        const folder = `/proc/${member}/task/${thread}`
        for (const child of readText(`${folder}/children`).match(/\d+/g) ?? []) members.add(child)
        const [number = '', ...args] = readText(`${folder}/syscall`).trim().split(' ')
        const awaited = calls[number]?.(member, args.map(BigInt)) ?? []
        if (awaited.some((fd) => fd >= 0 && isTerminal(member, fd))) return true
      }
    } catch (error) {
      // Either the process has ended, or it is closed to us, as sudo is.
      if (codeOf(error) === 'EACCES' || codeOf(error) === 'EPERM') answer = undefined
    }
  }
  return answer
}

function readMemory(pid: string, address: bigint, length: number): Buffer {
  const bytes = Buffer.alloc(length)
  if (address === 0n) return bytes
  const memory = openSync(`/proc/${pid}/mem`, 'r')
  try {
    readSync(memory, bytes, 0, length, address)
  } finally {
    closeSync(memory)
  }
  return bytes
}

function readText(path: string): string {
  return readFileSync(path, 'latin1')
}

function indexes(count: number): number[] {
  return Array.from({ length: count }, (_, index) => index)
}
