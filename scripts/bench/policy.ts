import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { benchEnv, command, compare, type Suite } from './measure.js'
import { miseRun } from './peers.js'
import { CAN_INSPECT, peakMegabytes, treeOf } from './processes.js'
import { OPS, scratch, script } from './scratch.js'

const LOG_BYTES = 100_000_000
const SECRET = ['tango', '55810', 'bravo', '9942'].join('-')
const LOOK_EVERY_MS = 100

export const policy: Suite = async function* () {
  const log = join(scratch({ 'build.log': buildLog() }), 'build.log')
  const tenTimes = `cat ${Array<string>(10).fill(log).join(' ')}`
  const root = scratch({
    '.ops/print.ts': script(`secrets: ['API_TOKEN'], command: 'cat ${log}'`),
    '.ops/command.ts': script(`secrets: ['API_TOKEN'], command: '${tenTimes}'`),
    '.ops/zx.ts': script(`secrets: ['API_TOKEN'], async run({ $ }) { await $\`${tenTimes}\` }`),
  })
  const env = { API_TOKEN: SECRET }
  const removeLogs = (): void =>
    rmSync(join(root, '.ops/.state/logs'), { recursive: true, force: true })

  const hundredMegabytes = command(root, [...OPS, 'run', 'print'], { env, prepare: removeLogs })

  yield await compare({
    work: 'ops run, redacting 100 MB of output',
    ours: hundredMegabytes,
    against: miseRun(
      `[env]\nAPI_TOKEN = { value = "${SECRET}", redact = true }\n[tasks.work]\nrun = "cat ${log}"\n`,
    ),
    target: 1,
    rounds: 5,
  })
  yield await compare({
    work: 'ops run, redacting 1 GB of output',
    ours: command(root, [...OPS, 'run', 'command'], { env, prepare: removeLogs }),
    against: ['100 MB', hundredMegabytes],
    target: 12,
    rounds: 3,
  })

  if (!CAN_INSPECT) return console.error('Skipped: peak memory is read from /proc.')
  for (const [id, what] of [
    ['command', 'a command'],
    ['zx', 'a zx script'],
  ] as const) {
    removeLogs()
    const peak = await peakOfAnyProcess(root, [...OPS, 'run', id], env)
    const work = `Peak memory of any process, 1 GB of output from ${what}`
    yield {
      work,
      measured: `${peak.toFixed(0)} MB`,
      against: '',
      value: peak,
      target: 200,
      unit: 'MB',
    }
  }
}

/** Ordinary lines, of which one in a thousand holds the secret. */
export function buildLog(): string {
  const block = Array.from({ length: 1000 }, (_, line) =>
    line === 0
      ? `2026-01-31T09:30:00.000Z DEBUG signing in with ${SECRET}\n`
      : `2026-01-31T09:30:00.${line}Z INFO compiled src/module-${line}/index.ts in ${line % 97} ms status=ok\n`,
  ).join('')
  return block.repeat(Math.ceil(LOG_BYTES / block.length))
}

export async function peakOfAnyProcess(
  cwd: string,
  [program = '', ...args]: string[],
  env: Record<string, string>,
): Promise<number> {
  const child = spawn(program, args, {
    cwd,
    env: { ...benchEnv, ...env },
    stdio: ['ignore', 'ignore', 'inherit'],
  })
  let peak = 0
  const looking = setInterval(() => {
    peak = Math.max(peak, ...treeOf(child.pid ?? NaN).map(peakMegabytes))
  }, LOOK_EVERY_MS)
  await once(child, 'exit').finally(() => clearInterval(looking))
  if (child.exitCode !== 0) throw new Error(`${args.join(' ')} failed.`)
  return peak
}
