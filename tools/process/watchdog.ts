import { spawn } from 'node:child_process'
import type { Socket } from 'node:net'
import { distFile } from './installation.js'
import type { TreeId } from './stop-tree.js'

// ops cannot stop its trees once it gets SIGKILL, so a small shell waits beside it. Each line that
// ops sends to the shell lists the running trees. When the shell's input ends, ops has died, and
// the shell starts the reaper for the trees of the last line.
const SCRIPT = 'while read -r line; do trees=$line; done; [ -z "$trees" ] || exec "$0" "$1" $trees'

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

function report(): void {
  channel ??= startWatchdog()
  channel.write(`${[...watched].map(({ token, group }) => `${token}:${group}`).join(' ')}\n`)
}

function startWatchdog(): Socket {
  const watchdog = spawn('/bin/sh', ['-c', SCRIPT, process.execPath, distFile('reaper.js')], {
    cwd: '/',
    env: {},
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  })
  const startAnotherNextTime = (): void => {
    if (channel === watchdog.stdin) channel = undefined
  }
  watchdog.on('error', startAnotherNextTime).on('exit', startAnotherNextTime).unref()
  return (watchdog.stdin as Socket).on('error', startAnotherNextTime).unref()
}
