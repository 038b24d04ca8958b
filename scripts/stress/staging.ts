// Commits that overlap or get a signal, while part of the work is unstaged.
import assert from 'node:assert/strict'
import { readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { OPS, script } from '../bench/scratch.js'
import { readAudit, repositoryOf, type Repository, type Scenario } from './scenario.js'
import { expectNoOrphan, mustRun, signal, start } from './started.js'

const NAMES = Array.from({ length: 40 }, (_, index) => `file-${index}.txt`)
const FILLER = 'unchanged\n'.repeat(10)
const COMMIT = ['git', 'commit', '--quiet', '--message=change']
const BY_HAND = [...OPS, 'hooks', 'run', 'pre-commit']

/** Its hook changes the case of the staged half. Also gives how long a commit takes. */
async function hookedRepository(): Promise<Repository & { usualMs: number }> {
  const files = "inputs: { files: { type: 'path', list: true, rest: true, description: 'Files' } }"
  const repository = await repositoryOf({
    '.ops/format.ts': script(`${files}, command: 'sed -i "1s/staged/STAGED/" "$@"; sleep 0.2'`),
    '.ops/pre-commit.ts': script(
      `on: { gitHook: 'pre-commit' },
       steps: { format: { uses: 'format', staged: { files: '*.txt' }, fix: true } }`,
      'defineWorkflow',
    ),
  })
  await mustRun(repository.root, [...OPS, 'hooks', 'install'])
  let usualMs = 0
  // The first commit also compiles the scripts.
  for (const round of [-2, -1]) {
    stagePartly(repository, round)
    usualMs = (await start(repository.root, COMMIT).ended).ms
  }
  return { ...repository, usualMs }
}

function stagePartly({ root, git }: Repository, round: number): void {
  const write = (text: string, flag: string): void => {
    for (const name of NAMES) writeFileSync(join(root, name), text, { flag, mode: 0o600 })
  }
  write(`staged ${round}\n${FILLER}`, 'w')
  git('add', ...NAMES)
  write(`hidden ${round}\n`, 'a')
}

function expectWhole({ root }: Repository, round: number): void {
  const expected = new RegExp(`^staged ${round}\n${FILLER}hidden ${round}\n$`, 'i')
  for (const name of NAMES) {
    assert.match(readFileSync(join(root, name), 'utf8'), expected)
    assert.equal(statSync(join(root, name)).mode & 0o777, 0o600)
  }
}

export const overlappingCommits: Scenario = async ({ rounds, random }) => {
  const repository = await hookedRepository()
  const { root, git, usualMs } = repository
  let [waited, refused] = [0, 0]
  for (let round = 0; round < rounds; round++) {
    stagePartly(repository, round)
    const withAll = round % 2 === 1
    const commands = withAll ? [BY_HAND, BY_HAND, [...COMMIT, '--all']] : [BY_HAND, COMMIT, COMMIT]
    const ends = await Promise.all(
      commands.map(async (argv) => {
        await sleep(usualMs * random())
        return start(root, argv).ended
      }),
    )
    waited += ends.filter(({ stderr }) => stderr.includes('waiting for another run')).length
    refused += ends.filter(({ stderr }) => /Try again when|commit again/.test(stderr)).length
    await expectNoOrphan()
    expectWhole(repository, round)
    const hasTakenAll = withAll && ends[2]!.code === 0
    for (const name of NAMES) {
      assert.equal(git('show', `HEAD:${name}`).includes(`hidden ${round}\n`), hasTakenAll, name)
    }
  }
  await readAudit(root)
  return `${waited} waited and ${refused} were refused; no edit lost, committed unasked or left out`
}

/** Only after SIGKILL may it take another command to put the work back. */
export function signalledCommits(name: NodeJS.Signals): Scenario {
  return async ({ rounds, random }) => {
    const repository = await hookedRepository()
    const { root, usualMs } = repository
    let [stopped, putBack, named] = [0, 0, 0]
    for (let round = 0; round < rounds; round++) {
      stagePartly(repository, round)
      const { child, ended } = start(root, ['sh', '-c', 'ulimit -c 0; exec "$@"', 'sh', ...COMMIT])
      await sleep(usualMs * random())
      if (child.pid && child.exitCode === null) signal(-child.pid, name)
      if ((await ended).code !== 0) stopped++
      if (name === 'SIGKILL') {
        const { stderr } = await start(root, [...OPS, 'list']).ended
        const advice = stderr.match(/\b(cp -RP|rm -r) .*/g) ?? []
        for (const line of advice) await mustRun(root, ['bash', '-c', line])
        if (advice.length > 0) named++
        else if (stderr.includes('They are back')) putBack++
      }
      await expectNoOrphan()
      // git's own, after a SIGKILL of git.
      for (const lock of ['index.lock', 'HEAD.lock'])
        rmSync(join(root, '.git', lock), { force: true })
      expectWhole(repository, round)
    }
    await readAudit(root)
    return `${stopped} stopped midway; no edit lost; the next command put back ${putBack} and named ${named}`
  }
}
