import { spawn } from 'node:child_process'
import type { Socket } from 'node:net'
import { distFile } from './installation.js'
import type { TreeId } from './stop-tree.js'

// ops cannot stop its trees once it gets SIGKILL, so a small shell waits beside it. Each line that
// ops sends to the shell lists the running trees. When the shell's input ends, ops has died, and
// the shell starts the reaper for the trees of the last line.
const SCRIPT = `exec <&3 3>&-; reaper=$1; shift
[ $# = 0 ] || { mkfifo "$@"; echo >&0; }
while read -r line; do trees=$line; done; [ -z "$trees" ] || exec "$0" "$reaper" $trees`

const watched = new Set<TreeId>()
let channel: Socket | undefined

/** Call it again when the tree's group becomes known. */
export function watchTree(tree: TreeId): void {
  watched.add(tree)
  report()
}

export function forgetTree(tree: TreeId): void {
  if (watched.delete(tree)) report()
}

export function watchedTrees(): TreeId[] {
  return [...watched]
}

export function hasWatchdog(): boolean {
  return channel !== undefined
}

/**
 * Starts the watchdog early, and has it make FIFOs first, so that ops need not start a program for
 * them and wait. Resolves when it has tried.
 */
export async function startWatchdogMaking(fifos: string[]): Promise<void> {
  const started = (channel = startWatchdog(fifos))
  await new Promise((resolve) => started.ref().once('data', resolve).once('close', resolve))
  started.unref()
}

function report(): void {
  channel ??= startWatchdog()
  channel.write(`${[...watched].map(({ token, group }) => `${token}:${group}`).join(' ')}\n`)
}

function startWatchdog(fifos: string[] = []): Socket {
  const args = ['-c', SCRIPT, process.execPath, distFile('reaper.js'), ...fifos]
  const watchdog = spawn('/bin/sh', args, {
    cwd: '/',
    // With no other variables, mkfifo loads no locale.
    env: { PATH: process.env.PATH },
    detached: true,
    stdio: ['ignore', 'ignore', 'ignore', 'pipe'],
  })
  // Without free descriptors there are no streams.
  const socket = (watchdog.stdio as unknown[] | undefined)?.[3] as Socket
  const startAnotherNextTime = (): void => {
    if (channel === socket) channel = undefined
  }
  watchdog.on('error', startAnotherNextTime).on('exit', startAnotherNextTime).unref()
  return socket.on('error', startAnotherNextTime).unref()
}
