// Processes that ops did not start itself: those above it, and those that a killed ops left.
import { readdirSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { textIfThere } from '../base/files.js'
import { readStat } from './list-processes.js'
import { ps } from './ps.js'

const POLL_MS = 50
/** Enough for the grace period of a stopped tree. */
const MOST_POLLS = 100

/** The words of the parent, of its parent, and so on. On macOS a word ends at any space. */
export function commandLinesAbove(): string[][] {
  const lines = []
  for (let pid = process.ppid; pid > 0;) {
    if (process.platform === 'linux') {
      lines.push((textIfThere(`/proc/${pid}/cmdline`) ?? '').split('\0'))
      pid = readStat(String(pid))?.parent ?? 0
    } else {
      const row = ps(['-ww', '-o', 'ppid=,command=', '-p', String(pid)]) ?? ''
      const [parent, ...words] = row.trim().split(/\s+/)
      lines.push(words)
      pid = Number(parent)
    }
  }
  return lines
}

/** Waits, for a few seconds at most, until no process has this text in its environment. */
export async function awaitEndOfMarked(mark: string): Promise<void> {
  const isMarked = (text: string | undefined): boolean => text?.includes(mark) ?? false
  if (Object.values(process.env).some(isMarked)) return
  for (let poll = 0; poll < MOST_POLLS && environments().some(isMarked); poll++) {
    await sleep(POLL_MS)
  }
}

function environments(): (string | undefined)[] {
  if (process.platform !== 'linux') return [ps(['-xwwE', '-o', 'command='])]
  const pids = readdirSync('/proc').filter((name) => /^\d+$/.test(name))
  return pids.map((pid) => textIfThere(`/proc/${pid}/environ`))
}
