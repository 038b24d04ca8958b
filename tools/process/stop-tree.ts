import { setTimeout as sleep } from 'node:timers/promises'
import { uptimeMs } from '../base/clock.js'
import { listProcesses, type ProcessInfo } from './list-processes.js'

const GRACE_MS = 4000
const KILL_MS = 900
const POLL_MS = 25
const UNKNOWN_GROUP = NaN

export interface TreeId {
  token: string
  /** The id of the tree's process group, or zero while the tree has none of its own. */
  group: number
  /** Its first process, for as long as that runs. */
  first?: number
}

/**
 * Gives every process of a tree one signal and a grace period, then SIGKILL.
 * `force` cuts the grace period short.
 */
export async function stopTree(
  tree: TreeId,
  signal: NodeJS.Signals,
  force?: AbortSignal,
): Promise<void> {
  let members = findMembers(tree, [])
  signalOnce(tree, members, signal)

  const graceEnd = uptimeMs() + GRACE_MS
  while (members.length > 0 && uptimeMs() < graceEnd && !force?.aborted) {
    await sleep(POLL_MS)
    members = findMembers(tree, members)
  }

  // SIGKILL is sent in rounds, since a process can fork between the listing and the signal.
  const killEnd = uptimeMs() + KILL_MS
  while (members.length > 0 && uptimeMs() < killEnd) {
    if (members.some(({ group }) => group === tree.group)) send(-tree.group, 'SIGKILL')
    for (const { pid } of members) send(pid, 'SIGKILL')
    await sleep(POLL_MS)
    members = findMembers(tree, members)
  }
}

/** Signals the first process's group, or under a session leader the group of its job. */
export function signalJob(tree: TreeId, signal: NodeJS.Signals, hasLeader: boolean): void {
  const job = hasLeader ? membersOf(tree).find(({ parent }) => parent === tree.group) : tree
  if (job) send(-job.group, signal)
}

/** Each process comes after its parent. */
export function membersOf(tree: TreeId): ProcessInfo[] {
  const members = findMembers(tree, [])
  const ordered = members.filter(({ parent }) => !members.some(({ pid }) => pid === parent))
  for (const { pid } of ordered) ordered.push(...members.filter(({ parent }) => parent === pid))
  return ordered
}

function signalOnce(tree: TreeId, members: ProcessInfo[], signal: NodeJS.Signals): void {
  // The trees of a nested ops are skipped: that ops gets the signal with this tree, and passes it on.
  const own = members.filter(({ trees }) => (trees.at(-1) ?? tree.token) === tree.token)
  // A signal to a group also reaches a process that has started since the listing.
  const groups = new Set(own.filter(({ pid, group }) => pid === group).map(({ pid }) => pid))
  if (members.some(({ group }) => group === tree.group)) groups.add(tree.group)
  for (const group of groups) send(-group, signal)
  const isFromKey = signal === 'SIGINT' || signal === 'SIGQUIT'
  for (const { pid, group, isBackgroundJob } of own) {
    if (isFromKey && isBackgroundJob) send(pid, 'SIGTERM')
    else if (!groups.has(group)) send(pid, signal)
  }
  // A suspended process acts on a signal only once it runs again.
  for (const { pid, isStopped } of members) if (isStopped) send(pid, 'SIGCONT')
}

/**
 * The processes in the tree's group or with its token, the earlier members, and all their
 * descendants.
 */
function findMembers(tree: TreeId, earlier: ProcessInfo[]): ProcessInfo[] {
  const processes = listProcesses()?.filter(({ pid }) => pid !== process.pid)
  if (!processes) return unseenMembers(tree)
  const known = new Set(earlier.map(({ pid }) => pid))
  const members = new Set(
    processes.filter(
      ({ pid, group, trees }) =>
        known.has(pid) || (group !== 0 && group === tree.group) || trees.includes(tree.token),
    ),
  )
  // A Set's iterator also visits what is added on the way.
  for (const { pid } of members) {
    for (const candidate of processes) if (candidate.parent === pid) members.add(candidate)
  }
  return [...members]
}

/** Where no process can be listed, one entry stands for the whole group, by its negative id. */
function unseenMembers({ group, first }: TreeId): ProcessInfo[] {
  const pid = group === 0 ? first : -group
  if (!pid || !takesSignals(pid)) return []
  // It may be suspended, and SIGCONT does no harm if it is not.
  return [
    {
      pid,
      parent: 0,
      group: group || UNKNOWN_GROUP,
      trees: [],
      isBackgroundJob: false,
      isStopped: true,
    },
  ]
}

function takesSignals(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch {
    return false
  }
}

export function send(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal)
  } catch {
    // The process has just ended, or now runs as another user.
  }
}
