import { dirname } from 'node:path'
import { catalogOf } from './core.js'
import { benchEnv, command, compare, type Suite } from './measure.js'
import { peer } from './peers.js'
import { npmRun, OPS_BIN, tsxScript } from './scratch.js'

interface Targets {
  command: number
  script: number
}

// A start is short, so a busy moment of the machine would decide a median of few.
const ROUNDS = 45

// conda-forge builds Node without its start-up snapshot, so each start of Node takes longer.
const CONDA_TARGETS: Targets = { command: 0.78, script: 0.56 }

export const START_UP_SUITES: Record<string, Suite> = {
  'start-up': () => startUp('this Node', process.execPath, { command: 0.5, script: 0.35 }),
  'start-up-22': () => startUp("conda-forge's Node 22", peer('node-22', 'node'), CONDA_TARGETS),
  'start-up-24': () => startUp("conda-forge's Node 24", peer('node-24', 'node'), CONDA_TARGETS),
}

/** Both sides run on `node`. */
async function* startUp(name: string, node: string, targets: Targets): ReturnType<Suite> {
  const root = catalogOf(200)
  const env = { PATH: `${dirname(node)}:${benchEnv.PATH}` }
  yield await compare({
    work: `ops run, a command that does nothing, on ${name}`,
    ours: command(root, [node, OPS_BIN, 'run', 'nothing'], { env }),
    against: npmRun(env),
    target: targets.command,
    rounds: ROUNDS,
  })
  yield await compare({
    work: `ops run, a zx script that does nothing, among 200, on ${name}`,
    ours: command(root, [node, OPS_BIN, 'run', 'zx-nothing'], { env }),
    against: tsxScript(node),
    target: targets.script,
    rounds: ROUNDS,
  })
}
