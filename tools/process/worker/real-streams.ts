// Node gives a child sockets. Linux cannot open one as /dev/stdout, and in some sandboxes a Node
// program cannot write to one. These start a command with pipes, as a shell does.
import { spawn, spawnSync, type ChildProcess, type SpawnOptions } from 'node:child_process'
import { closeSync } from 'node:fs'
import { Socket } from 'node:net'
import { takeAnonymousPipe } from '../pipes/anonymous.js'

export type CommandLine = [program: string, args: string[], options: SpawnOptions]

const STREAMS = ['stdin', 'stdout', 'stderr'] as const
/** Nothing can read a pipe while Node waits for `spawnSync`, so `cat` stands in between. */
const RELAYS = ['< <(exec cat 2>/dev/null)', '> >(exec cat)', '2> >(exec cat >&2)']

export function spawnWithPipes(bash: string, [program, args, options]: CommandLine): ChildProcess {
  const given = stdioOf(options)
  const pipes = STREAMS.map((_, fd) => (given[fd] === 'pipe' ? takeAnonymousPipe(bash) : undefined))
  const theirs = pipes.map((pipe, fd) => (fd === 0 ? pipe?.read : pipe?.write))
  const ours = pipes.map(
    (pipe, fd) =>
      pipe &&
      new Socket({ fd: fd === 0 ? pipe.write : pipe.read, readable: fd > 0, writable: fd === 0 }),
  )
  try {
    const stdio = given.map((stream, fd) => theirs[fd] ?? stream)
    return adopt(spawn(program, args, { ...options, stdio }), ours)
  } catch (error) {
    for (const stream of ours) stream?.destroy()
    throw error
  } finally {
    for (const fd of theirs) if (fd !== undefined) closeSync(fd)
  }
}

export function spawnSyncWithPipes(
  bash: string,
  [program, args, options]: CommandLine,
): ReturnType<typeof spawnSync> {
  const relays = RELAYS.filter((_, fd) => stdioOf(options)[fd] === 'pipe').join(' ')
  const unbounded = { ...options, maxBuffer: Infinity }
  if (process.platform !== 'linux' || !relays) return spawnSync(program, args, unbounded)
  return spawnSync(
    bash,
    ['--norc', '-c', `exec "$@" ${relays}`, 'bash', program, ...args],
    unbounded,
  )
}

function stdioOf({ stdio = 'pipe' }: SpawnOptions): Extract<SpawnOptions['stdio'], unknown[]> {
  if (!Array.isArray(stdio)) return [stdio, stdio, stdio]
  return [...STREAMS.map((_, fd) => stdio[fd] ?? 'pipe'), ...stdio.slice(STREAMS.length)]
}

/** Makes the streams the child's own: `close` waits for them, as it does for those of Node. */
function adopt(child: ChildProcess, streams: (Socket | undefined)[]): ChildProcess {
  for (const [fd, name] of STREAMS.entries()) {
    if (!streams[fd]) continue
    Reflect.set(child, name, streams[fd])
    Reflect.set(child.stdio, fd, streams[fd])
  }
  const [stdin, ...outputs] = streams
  const closed = Promise.all(
    outputs.flatMap((stream) => (stream ? new Promise((done) => stream.once('close', done)) : [])),
  )
  const emit = child.emit.bind(child) as (event: string, ...args: unknown[]) => boolean
  child.emit = (event: string, ...args: unknown[]): boolean => {
    if (event !== 'close') return emit(event, ...args)
    stdin?.destroy()
    void closed.then(() => emit(event, ...args))
    return true
  }
  return child
}
