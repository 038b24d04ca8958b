// Trees have sessions of their own, which the terminal's Ctrl-Z does not reach. ops passes it on.
import { uptimeMs } from '../base/clock.js'
import { listProcesses } from './list-processes.js'
import { membersOf, send } from './stop-tree.js'
import { watchedTrees } from './watchdog.js'

const SETTLE_MS = 10
const LONGEST_STOP_MS = 500

/** What must give the terminal back before the shell gets it. */
export const beforeSuspending = new Set<() => void>()

let resumedAt = -Infinity

/** From now on, suspending ops suspends all that it runs. */
export function passOnSuspension(): void {
  process.on('SIGTSTP', onSignal)
}

export function msSinceResuming(): number {
  return uptimeMs() - resumedAt
}

/**
 * Returns once the job has been resumed. `job` also suspends the programs around ops, such as
 * `npm run`, for a Ctrl-Z that the terminal has not turned into a signal itself.
 */
export function suspend(what: 'ops' | 'job'): void {
  for (const prepare of beforeSuspending) prepare()
  // A tree with no group of its own shares that of ops, and so has had the signal.
  const trees = watchedTrees().filter(({ group }) => group !== 0)
  const stopped = new Set<number>()
  // Until a listing finds no one new, since a process can fork between a listing and its signal.
  for (let known = -1; known < stopped.size;) {
    known = stopped.size
    const members = trees.flatMap(membersOf)
    for (const { pid, parent, group } of members) {
      if (stopped.has(pid)) continue
      // A parent stops first and wakes last, or a shell among them would see its job stop.
      if (members.some((each) => each.pid === parent && each.group !== group)) awaitStop(parent)
      stopped.add(pid)
      send(pid, 'SIGSTOP')
    }
  }
  stopOps(what === 'job' ? 0 : process.pid)
  for (const pid of [...stopped].reverse()) send(pid, 'SIGCONT')
  resumedAt = uptimeMs()
}

/** A signal takes effect only once its process gets a turn. One of another user never stops. */
function awaitStop(target: number): void {
  const deadline = uptimeMs() + LONGEST_STOP_MS
  const isRunning = (): boolean =>
    (listProcesses() ?? []).some(({ pid, isStopped }) => pid === target && !isStopped)
  while (isRunning() && uptimeMs() < deadline) pause(SETTLE_MS)
}

function onSignal(): void {
  suspend('ops')
}

/** SIGTSTP, unlike SIGSTOP, does nothing where there is no shell that could resume the job. */
function stopOps(target: number): void {
  const listeners = process.listeners('SIGTSTP')
  process.removeAllListeners('SIGTSTP')
  process.kill(target, 'SIGTSTP')
  // Another thread may be the one that takes the signal.
  pause(SETTLE_MS)
  for (const listener of listeners) process.on('SIGTSTP', listener)
}

function pause(ms: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms)
}
