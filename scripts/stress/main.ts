// Kills ops at random moments, crowds it and starves it, and then checks what is left.
// `npm run stress -- --seed 7 --rounds 50 gen hook` repeats or narrows a run.
import { randomInt } from 'node:crypto'
import { parseArgs } from 'node:util'
import { messageOf } from '../../tools/base/errors.js'
import { crowd } from './crowd.js'
import { fullDisk, readOnly } from './disk.js'
import { killGen, killHook, killRun, killService } from './kills.js'
import { limits } from './limits.js'
import { seededRandom, type Scenario } from './scenario.js'
import { namespaces, otherUser, tidying } from './sharing.js'
import { overlappingCommits, signalledCommits } from './staging.js'
import { stopLeftovers } from './started.js'

const SCENARIOS: Record<string, Scenario> = {
  gen: killGen,
  run: killRun,
  hook: killHook,
  service: killService,
  overlap: overlappingCommits,
  sigquit: signalledCommits('SIGQUIT'),
  sighup: signalledCommits('SIGHUP'),
  sigkill: signalledCommits('SIGKILL'),
  crowd,
  tidying,
  namespaces,
  'other-user': otherUser,
  'full-disk': fullDisk,
  'read-only': readOnly,
  limits,
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { seed: { type: 'string' }, rounds: { type: 'string' } },
})
const seed = Number(values.seed ?? randomInt(1e6))
const rounds = Number(values.rounds ?? 25)
if (process.platform !== 'linux') throw new Error('This needs /proc and bubblewrap, so Linux.')
if (!Number.isInteger(seed) || !(rounds >= 1)) throw new Error('--seed and --rounds are numbers.')

console.log(`Seed ${seed}, ${rounds} rounds`)
for (const name of positionals.length > 0 ? positionals : Object.keys(SCENARIOS)) {
  const scenario = SCENARIOS[name]
  if (!scenario) throw new Error(`No ${name}. There are ${Object.keys(SCENARIOS).join(', ')}.`)
  try {
    console.log(`ok      ${name}: ${await scenario({ rounds, random: seededRandom(seed) })}`)
  } catch (error) {
    console.log(`FAILED  ${name}: ${messageOf(error)}`)
    process.exitCode = 1
  } finally {
    stopLeftovers()
  }
}
