// What `ops watch` costs in a large tree: to start, to react, and while nothing happens.
import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { benchEnv, median, type Row, type Suite } from './measure.js'
import { CAN_INSPECT } from './processes.js'
import { OPS_BIN, scratch, script } from './scratch.js'

const STARTS = 5
const SAVES = 15
const IDLE_MS = 5000
/** /proc counts in hundredths of a second. */
const TICK_MS = 10

export const watch: Suite = async function* () {
  const files = Array.from({ length: 50_000 }, (_, index): [string, string] => [
    `packages/package-${index % 100}/src/part-${index % 5000}/file-${index}.ts`,
    `export const value = ${index}\n`,
  ])
  const root = scratch({
    ...Object.fromEntries(files),
    '.ops/work.ts': script("command: 'echo ran'"),
  })
  for (const args of ['init -q', 'add -A']) execFileSync('git', args.split(' '), { cwd: root })

  const starts: number[] = []
  const saves: number[] = []
  let idleMs: number | undefined
  for (let round = 0; round <= STARTS; round++) {
    const startedAt = performance.now()
    const child = spawn(process.execPath, [OPS_BIN, 'watch', 'work'], { cwd: root, env: benchEnv })
    const output = (): Promise<unknown> =>
      once(child.stdout, 'data', { signal: AbortSignal.timeout(60_000) })
    try {
      await output()
      starts.push(performance.now() - startedAt)
      for (let save = 0; round === STARTS && save < SAVES; save++) {
        await sleep(500)
        const savedAt = performance.now()
        writeFileSync(join(root, files[save * 3001]![0]), 'export {}\n')
        await output()
        saves.push(performance.now() - savedAt)
      }
      if (round === STARTS && CAN_INSPECT) idleMs = await cpuWhileIdle(child.pid!)
    } finally {
      child.kill()
      await once(child, 'close')
    }
  }
  yield row('from its start to the output of the first run', median(starts.slice(1)), 2000)
  yield row('from a save to the output of the next run', median(saves), 300)
  if (idleMs !== undefined) yield row(`CPU time in ${IDLE_MS / 1000} idle seconds`, idleMs, TICK_MS)
}

async function cpuWhileIdle(pid: number): Promise<number> {
  const usedMs = (): number => {
    const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8')
      .split(') ')[1]!
      .split(' ')
      .slice(11)
    return (Number(user) + Number(system)) * TICK_MS
  }
  // V8 tidies its heap once, some seconds after the work has stopped.
  await sleep(3 * IDLE_MS)
  const before = usedMs()
  await sleep(IDLE_MS)
  return usedMs() - before
}

function row(what: string, value: number, target: number): Row {
  const work = `ops watch, 50,000 files in 5,200 folders: ${what}`
  return { work, measured: `${value.toFixed(0)} ms`, against: '', value, target, unit: 'ms' }
}
