import { readdirSync, readFileSync } from 'node:fs'
import { ps } from './ps.js'

/**
 * The variable that names the trees of a process, outermost first. Unlike the process group, it
 * survives `setsid`.
 */
export const TREES_VARIABLE = 'OPS_TREES'

export interface ProcessInfo {
  pid: number
  parent: number
  group: number
  trees: string[]
  /** A shell starts a background job with SIGINT and SIGQUIT ignored. */
  isBackgroundJob: boolean
  isStopped: boolean
}

const TREES_ENTRY = new RegExp(`(?:^|[\\0 ])${TREES_VARIABLE}=([\\w:]+)`)
const INTERRUPT_AND_QUIT = 0b110

/** The living processes that this one could have started. Undefined where they cannot be seen. */
export function listProcesses(): ProcessInfo[] | undefined {
  return process.platform === 'linux' ? listFromProc() : listFromPs()
}

function listFromProc(): ProcessInfo[] {
  const ownStart = readStat('self')?.startTime ?? 0
  return readdirSync('/proc').flatMap((pid) => {
    const stat = /^\d+$/.test(pid) ? readStat(pid) : undefined
    if (!stat || stat.state === 'Z' || stat.startTime < ownStart) return []
    return {
      pid: Number(pid),
      parent: stat.parent,
      group: stat.group,
      trees: treesIn(readProc(pid, 'environ')),
      isBackgroundJob: (stat.ignoredSignals & INTERRUPT_AND_QUIT) === INTERRUPT_AND_QUIT,
      isStopped: stat.state === 'T',
    }
  })
}

interface Stat {
  state: string
  parent: number
  group: number
  startTime: number
  ignoredSignals: number
}

/** From /proc, so undefined on macOS. `startTime` is in hundredths of a second after the boot. */
export function readStat(pid: string): Stat | undefined {
  const text = readProc(pid, 'stat')
  if (!text) return undefined
  // Field 2 is the program's name in brackets, and may itself hold spaces and brackets.
  const fields = text.slice(text.lastIndexOf(')') + 2).split(' ')
  const field = (numberInProc5: number): string => fields[numberInProc5 - 3] ?? ''
  return {
    state: field(3),
    parent: Number(field(4)),
    group: Number(field(5)),
    startTime: Number(field(22)),
    ignoredSignals: Number(field(33)),
  }
}

function readProc(pid: string, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'latin1')
  } catch {
    return '' // The process has ended, or is another user's.
  }
}

function listFromPs(): ProcessInfo[] | undefined {
  const table = ps(['-xwwE', '-o', 'pid=,ppid=,pgid=,stat=,command='])
  // A true list has at least this process.
  if (!table) return undefined
  return [...table.matchAll(/^ *(\d+) +(\d+) +(\d+) +([^Z\s])\S* (.*)$/gm)].map((row) => ({
    pid: Number(row[1]),
    parent: Number(row[2]),
    group: Number(row[3]),
    trees: treesIn(row[5] ?? ''),
    isBackgroundJob: false,
    isStopped: row[4] === 'T',
  }))
}

function treesIn(environment: string): string[] {
  return TREES_ENTRY.exec(environment)?.[1]?.split(':') ?? []
}
