import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { command, compare, type Suite } from './measure.js'
import { buildLog, peakOfAnyProcess } from './policy.js'
import { CAN_INSPECT } from './processes.js'
import { OPS, scratch, script } from './scratch.js'

const OPS_RUN = `${OPS.map((word) => `'${word}'`).join(' ')} run`

/** Both sides run on a terminal that `script` gives them, and it discards what they show. */
export const terminal: Suite = async function* () {
  if (!CAN_INSPECT) return console.error("Skipped: the terminal comes from Linux's script.")
  const root = scratch({
    'package.json': JSON.stringify({ scripts: { nothing: 'true' } }),
    'build.log': buildLog(),
    '.ops/nothing.ts': script("command: 'true', stdin: true"),
    '.ops/print.ts': script("command: 'cat build.log'"),
  })
  const onTerminal = (line: string): string[] => ['script', '-qec', line, '/dev/null']
  const prepare = (): void =>
    rmSync(join(root, '.ops/.state/logs'), { recursive: true, force: true })

  yield await compare({
    work: 'ops run on a terminal, a command that does nothing',
    ours: command(root, onTerminal(`${OPS_RUN} nothing`)),
    against: ['npm run -s', command(root, onTerminal('npm run -s nothing'))],
    target: 0.75,
  })
  const relayed = command(root, onTerminal("script -qec 'cat build.log' /dev/null"))
  const flood = {
    work: 'ops run on a terminal, 100 MB of output',
    ours: command(root, onTerminal(`${OPS_RUN} print`), { prepare }),
    rounds: 9,
  }
  yield await compare({
    ...flood,
    against: ['the bare command', command(root, onTerminal('cat build.log'))],
    target: 2,
  })
  yield await compare({
    ...flood,
    against: ['script -qc', relayed],
    target: 2,
  })
  yield await compare({
    work: 'ops run on a terminal, 100 MB of output, from a script',
    ours: command(root, onTerminal(`${OPS_RUN} print; true`), { prepare }),
    against: ['script -qc', relayed],
    target: 2,
    rounds: 5,
  })
  const peak = await peakOfAnyProcess(root, onTerminal(`${OPS_RUN} print`), {})
  yield {
    work: 'Peak memory of any process, 100 MB of output on a terminal',
    measured: `${peak.toFixed(0)} MB`,
    against: '',
    value: peak,
    target: 200,
    unit: 'MB',
  }
}
