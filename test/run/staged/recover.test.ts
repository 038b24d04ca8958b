import * as fs from 'node:fs'
import { expect, test } from 'vitest'
import { gitProject, onFiles, preCommit, shell } from '../../support/hooks.js'
import { waitFor } from '../../support/project.js'

const text = (first, last) => `${first}\n2\n3\n4\n5\n6\n${last}\n`
const WAIT = 'touch "$OUT/reached"; until [ -e "$OUT/open" ]; do sleep 0.05; done'
const backups = (project) => fs.readdirSync(project.path('.git/ops-backup'))

/** Its hook runs $THEN as a fix. */
function hooked() {
  return gitProject({
    '.ops/fix.ts': onFiles('then=${THEN:-}; unset THEN; eval "$then"'),
    '.ops/other.ts': shell('true'),
    '.ops/pre-commit.ts': preCommit(`fix: { uses: 'fix', staged: { files: '*.txt' }, fix: true }`),
    ...{ 'a.txt': text(1, 7), 'b.txt': 'b\n', gone: 'g' },
  })
}

function stagePartly(project, first = 'ready') {
  project.git('reset', '--quiet', '--hard')
  project.stage({ 'a.txt': text(first, 7) })
  project.write({ 'a.txt': text(first, 'draft'), 'b.txt': 'draft\n' })
  project.remove('gone')
}

function expectBack(project, first = 'ready') {
  expect([project.read('a.txt'), project.read('b.txt')]).toEqual([text(first, 'draft'), 'draft\n'])
  expect(project.exists('gone')).toBe(false)
}

async function inMidHook(project, first = 'true') {
  for (const name of ['reached', 'open']) fs.rmSync(project.path(`../${name}`), { force: true })
  const env = { ...project.env, THEN: `${first}; ${WAIT}` }
  const hook = project.start(['hooks', 'run', 'pre-commit'], { env })
  await waitFor(() => project.exists('../reached'))
  return hook
}

async function kill(project, signal = 'SIGKILL', first?) {
  const { child, done } = await inMidHook(project, first)
  child.kill(signal)
  await done
}

test('work is back after SIGQUIT and SIGHUP, and after SIGKILL with the next command', async () => {
  const project = await hooked()
  stagePartly(project)
  for (const signal of ['SIGQUIT', 'SIGHUP']) {
    await kill(project, signal)
    expectBack(project)
  }
  await kill(project)
  expect(project.read('b.txt')).toBe('b\n')
  expect((await project.ops(['list'])).stderr).toContain('They are back in a.txt, b.txt, gone.')
  expectBack(project)
  expect(backups(project)).toEqual([])

  await kill(project, 'SIGKILL', 'echo half > a.txt; sleep 0.5')
  const refused = await project.commit(['--all'])
  expect(refused.stderr).toMatch(/had made of a.txt is in[^]*commit again/)
  expectBack(project)
  expect(project.git('rev-list', '--count', 'HEAD')).toBe('1\n')
})

test('names what was edited or left on another branch, and gives a command for it', async () => {
  const project = await hooked()
  stagePartly(project)
  await kill(project)
  project.git('switch', '--quiet', '--create', 'side')
  expect((await project.ops(['list'])).stderr).toContain('a commit or a change of branch')
  expect(project.read('b.txt')).toBe('b\n')

  project.git('switch', '--quiet', 'main')
  project.write({ 'a.txt': 'newer\n' })
  const { stderr } = await project.ops(['run', 'other'])
  expect(stderr.match(/Those to a.txt were not put back/g)).toHaveLength(1)
  expect([project.read('a.txt'), project.read('b.txt')]).toEqual(['newer\n', 'draft\n'])
  const { checks } = JSON.parse((await project.ops(['doctor', '--json'])).stdout)
  expect(checks.find(({ name }) => name === 'unstaged').status).toBe('warn')

  const [copy, remove] = [/cp -RP .*/, /rm -r .*/].map((command) => command.exec(stderr)[0])
  await project.startGit(['-c', `alias.recover=!${copy} && ${remove}`, 'recover']).done
  expectBack(project)
  expect(backups(project)).toEqual([])
})

test('puts back a backup of the first release, but not over an edit', async () => {
  const project = await hooked()
  const backup = '.git/ops-backup/20260101-000000-00000000'
  project.write({
    [`${backup}/manifest.json`]: '{"pid":1,"birth":"gone","deleted":["gone"]}',
    [`${backup}/scratch/index`]: fs.readFileSync(project.path('.git/index')),
    [`${backup}/unstaged/a.txt`]: 'old draft',
    [`${backup}/unstaged/b.txt`]: 'old draft',
    'b.txt': 'newer',
  })
  expect((await project.ops(['list'])).stderr).toContain('Those to b.txt were not put back')
  expect([project.read('a.txt'), project.read('b.txt')]).toEqual(['old draft', 'newer'])
  expect([project.exists('gone'), project.read(`${backup}/unstaged/b.txt`)]).toEqual([
    false,
    'old draft',
  ])
})

test('a second commit waits, one with --all is refused, and a nested one goes through', async () => {
  const project = await hooked()
  stagePartly(project)
  const first = await inMidHook(project)
  expect((await project.ops(['list'])).stderr).toBe('')
  expect((await project.commit(['--all'])).stderr).toContain('Another run is checking')
  const second = project.startGit(['commit', '--message=second'])
  await waitFor(() => second.output.stderr.includes('waiting for another run'))
  project.write({ '../open': '' })
  expect([(await first.done).code, (await second.done).code]).toEqual([0, 0])
  expect(project.committed('a.txt')).toBe(text('ready', 7))
  expectBack(project)

  stagePartly(project, 'nested')
  const env = { ...project.env, THEN: 'git commit --message=nested' }
  expect((await project.run('pre-commit', [], { env })).error).toBeNull()
  expect(project.committed('a.txt')).toBe(text('nested', 7))
  expectBack(project, 'nested')
})
