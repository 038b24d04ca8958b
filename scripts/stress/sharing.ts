// Others who use the same checkout: git, containers and a second user.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { chmodSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Result } from '../../tools/define/result.js'
import { OPS, scratch, script } from '../bench/scratch.js'
import { readAudit, repositoryOf, type Repository, type Scenario } from './scenario.js'
import { expectNoOrphan, mustRun, signal, start } from './started.js'

const AT_ONCE = 4
const OWNER = '54321'
const TIDYING = [
  ['clean', '-xfdq', '--exclude=node_modules'],
  ['stash', '-uq'],
  ['stash', '-aq', '--', '.', ':!node_modules'],
]

interface Shared extends Repository {
  /** Outside the checkout. Two runs of `count` that overlap lose a count between them. */
  counter: string
}

async function sharedRepository(): Promise<Shared> {
  const counter = join(scratch({ counter: '0' }), 'counter')
  const repository = await repositoryOf({
    '.ops/count.ts': script(`exclusive: true,
      command: 'seen=$(cat ${counter}); sleep 0.2; echo $((seen + 1)) > ${counter}; echo counted'`),
    '.ops/hold.ts': script("exclusive: true, command: 'sleep ${SECONDS_HELD:-0}'"),
    '.ops/web.ts': script(`service: { ready: { log: 'up' } },
      command: 'while echo up; do sleep 0.1; done'`),
  })
  return { ...repository, counter }
}

async function resultOf(root: string, argv: string[]): Promise<Result> {
  return JSON.parse(await mustRun(root, [...argv, '--json'])) as Result
}

async function expectServiceUp(root: string, ops: string[], { logFile }: Result): Promise<void> {
  assert.match(await mustRun(root, [...ops, 'service', 'list']), /web +.*ready/)
  const lengthOfLog = (): number => readFileSync(join(root, logFile!)).length
  const before = lengthOfLog()
  for (let tries = 0; lengthOfLog() === before; tries++) {
    assert.ok(tries < 100, 'The service has stopped logging.')
    await sleep(100)
  }
}

async function expectCounted({ root, counter, git }: Shared, count: number): Promise<void> {
  await expectNoOrphan()
  assert.equal(Number(readFileSync(counter, 'utf8')), count)
  const records = await readAudit(root)
  assert.equal(records.filter(({ actionId }) => actionId === 'count').length, 2 * count)
  assert.equal(git('-c', 'safe.directory=*', 'status', '--porcelain'), '')
}

/** Starts `hold`, and kills all of it at a random moment. */
async function killHolder(root: string, ops: string[], random: () => number): Promise<void> {
  const { child, ended } = start(root, [...ops, 'run', 'hold'], { SECONDS_HELD: '60' })
  await sleep(random() * 1500)
  signal(-child.pid!, 'SIGKILL')
  await ended
}

export const tidying: Scenario = async ({ rounds, random }) => {
  const shared = await sharedRepository()
  const { root, git } = shared
  const service = await resultOf(root, [...OPS, 'service', 'start', 'web'])
  let tidied = 0
  for (let round = 0; round < rounds; round++) {
    let isOver = false
    const runs = Array.from({ length: AT_ONCE }, () => resultOf(root, [...OPS, 'run', 'count']))
    const all = Promise.all(runs).finally(() => (isOver = true))
    all.catch(() => {}) // It is awaited after the loop.
    for (; !isOver; await sleep(random() * 200)) {
      writeFileSync(join(root, 'untracked'), '')
      git(...TIDYING[tidied++ % TIDYING.length]!)
    }
    for (const { logFile } of await all) {
      assert.match(readFileSync(join(root, logFile!), 'utf8'), /counted/)
    }
    await expectServiceUp(root, OPS, service)
  }
  await mustRun(root, [...OPS, 'service', 'stop', 'web'])
  await expectCounted(shared, rounds * AT_ONCE)
  return `git tidied ${tidied} times during ${rounds * AT_ONCE} runs and a service; nothing was lost`
}

export const namespaces: Scenario = async ({ rounds, random }) => {
  const shared = await sharedRepository()
  const { root } = shared
  const elsewhere = scratch({})
  const inside = [
    ...['bwrap', '--unshare-user', '--unshare-pid', '--unshare-net', '--die-with-parent'],
    ...['--bind', '/', '/', '--dev', '/dev', '--proc', '/proc', '--chdir', elsewhere],
    ...['--bind', root, elsewhere, '--ro-bind', join(root, '.git'), join(elsewhere, '.git')],
    ...OPS,
  ]
  const service = await resultOf(root, [...OPS, 'service', 'start', 'web'])
  for (let round = 0; round < rounds; round++) {
    const sideOf = (index: number): string[] => ((round + index) % 2 === 0 ? inside : OPS)
    await Promise.all([
      ...Array.from({ length: AT_ONCE }, (_, index) =>
        mustRun(root, [...sideOf(index), 'run', 'count']),
      ),
      expectServiceUp(root, inside, service),
    ])
    await killHolder(root, sideOf(0), random)
    await mustRun(root, [...sideOf(1), 'run', 'hold'])
  }
  await mustRun(root, [...inside, 'service', 'stop', 'web'])
  await expectCounted(shared, rounds * AT_ONCE)
  return `${rounds * AT_ONCE} runs on both sides ran alone; ${rounds} kills left no lock`
}

export const otherUser: Scenario = async ({ rounds, random }) => {
  if (process.getuid?.() !== 0) return 'skipped, since only root can act as two users'
  const shared = await sharedRepository()
  const { root, counter } = shared
  const home = scratch({})
  chmodSync(dirname(root), 0o755)
  execFileSync('chown', ['-hR', `${OWNER}:${OWNER}`, root, home, dirname(counter)])
  execFileSync('rm', ['-r', join(root, '.ops/.state')])
  const asOwner = [
    ...['setpriv', `--reuid=${OWNER}`, `--regid=${OWNER}`, '--clear-groups'],
    ...['env', `HOME=${home}`, `TMPDIR=${home}`, ...OPS],
  ]
  for (let round = 0; round < rounds; round++) {
    await killHolder(root, OPS, random)
    await mustRun(root, [...asOwner, 'run', 'hold'])
    const service = await resultOf(root, [...OPS, 'service', 'start', 'web'])
    const [{ runId }] = await Promise.all([
      resultOf(root, [...OPS, 'run', 'count']),
      mustRun(root, [...asOwner, 'run', 'count']),
    ])
    assert.match(await mustRun(root, [...asOwner, 'logs', runId]), /counted/)
    await expectServiceUp(root, asOwner, service)
    await mustRun(root, [...asOwner, 'service', 'stop', 'web'])
  }
  await expectCounted(shared, 2 * rounds)
  return `the owner ran, read logs and stopped services after root, in ${rounds} rounds`
}
