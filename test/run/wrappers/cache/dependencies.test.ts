import { expect, test } from 'vitest'
import { openStoreAt } from '../../../../tools/api/store.js'
import { invoke } from '../../../../tools/run/invoke.js'
import { action, createProject, workflow } from '../../../support/project.js'

const app = (fields = '') =>
  action(`${fields} cache: { files: ['app.txt'], outputs: ['app.out'] },
    command: 'cat app.txt lib.out > app.out'`)
const CACHED_LIB = action(
  "cache: { files: ['lib.txt'], outputs: ['lib.out'] }, command: 'cp lib.txt lib.out'",
)
// Like make, it writes nothing when its output is up to date.
const PLAIN_LIB = action("command: 'cmp -s lib.txt lib.out || cp lib.txt lib.out'")

function open(files) {
  const project = createProject({ 'app.txt': 'app ', 'lib.txt': 'old', ...files })
  const store = openStoreAt(project.root)
  const run = (id) => invoke(store, { id, caller: 'cli' })
  const isHit = async (id) => /^(\[app\] )?ops: cached/m.test((await run(id)).logs)
  return { project, run, isHit }
}

test.each([
  ['a need with outputs', CACHED_LIB, "needs: ['lib'],", 'app'],
  ['a need without a cache', PLAIN_LIB, "needs: ['lib'],", 'app'],
  ['an earlier step', CACHED_LIB, '', 'flow'],
])('a cached action depends on what %s made', async (_, lib, needs, id) => {
  const { project, run } = open({
    '.ops/lib.ts': lib,
    '.ops/app.ts': app(needs).replace('cat app', 'echo built; cat app'),
    '.ops/flow.ts': workflow(
      "steps: { lib: { uses: 'lib' }, app: { uses: 'app', needs: ['lib'] } }",
    ),
  })
  const builds = async () => (await run(id)).logs.includes('built')
  expect([await builds(), await builds()]).toEqual([true, false])
  project.write({ 'lib.txt': 'new' })
  expect([await builds(), await builds()]).toEqual([true, false])
  project.write({ 'lib.txt': 'made alone' })
  await run('lib')
  await run(id)
  expect(project.read('app.out')).toBe('app made alone')
})

test('dotenv values and lockfiles count, but not a comment or the lockfile of another folder', async () => {
  const { project, isHit } = open({
    '.ops/it.ts': action("cwd: 'web', envFile: '.env', cache: { files: [] }, command: 'true'"),
    '.env': 'STAGE=test\n',
    'web/index.html': '',
  })
  await isHit('it')
  const changes = [
    [{ '.env': '# the stage\nSTAGE=test\n' }, true],
    [{ '.env': 'STAGE=live\n' }, false],
    [{ 'pnpm-lock.yaml': 'a' }, false],
    [{ 'web/uv.lock': 'a' }, false],
    [{ 'other/uv.lock': 'a' }, true],
  ]
  for (const [files, stillHits] of changes) {
    project.write(files)
    expect(await isHit('it'), JSON.stringify(files)).toBe(stillHits)
  }
})

test('says when outputs match nothing, and then keeps no result', async () => {
  const cached = (outputs) =>
    action(`cache: { files: [], outputs: ${outputs} }, command: 'touch out'`)
  const { run, isHit } = open({
    '.ops/none.ts': cached("['dist/**']"),
    '.ops/some.ts': cached("['out', 'dist/**']"),
  })
  expect((await run('none')).logs).toContain('not cached: "cache.outputs" matches no file')
  expect((await run('some')).logs).toContain('nothing matches "dist/**"')
  expect([await isHit('none'), await isHit('some')]).toEqual([false, true])
})

test.each([
  ['a nested workflow', "steps: { lib: { uses: 'lib' }, then: { uses: 'inner', needs: ['lib'] } }"],
  ['a need of a step', "steps: { lib: { uses: 'lib' }, then: { uses: 'pack', needs: ['lib'] } }"],
  ['a workflow with needs', "needs: ['lib'], steps: { app: { uses: 'app' } }"],
])('a cached action in %s depends on what the runs around it waited for', async (_, flow) => {
  const { project, run } = open({
    '.ops/lib.ts': CACHED_LIB,
    '.ops/app.ts': app().replace('cat app', 'echo built; cat app'),
    '.ops/inner.ts': workflow("steps: { app: { uses: 'app' } }"),
    '.ops/pack.ts': action("needs: ['app']"),
    '.ops/flow.ts': workflow(flow),
  })
  await run('flow')
  project.write({ 'lib.txt': 'new' })
  await run('flow')
  expect(project.read('app.out')).toBe('app new')
  expect((await run('flow')).logs).not.toContain('built')
})

test('the lockfiles above its files count, and so do its secrets', async () => {
  const { project } = open({
    '.ops/it.ts': action(
      "secrets: ['DATABASE'], cache: { files: ['web/src/**'] }, command: 'true'",
    ),
    'web/src/index.html': '',
  })
  const isHit = async (DATABASE) =>
    (await project.run('it', [], { env: { DATABASE } })).exitCode === null
  expect([await isHit('one-db'), await isHit('one-db'), await isHit('two-db')]).toEqual([
    false,
    true,
    false,
  ])
  project.write({ 'web/requirements.txt': 'a==1' })
  expect(await isHit('two-db')).toBe(false)
})

test('a cached hook judges the message and the files that are being committed', async () => {
  const cache = "cache: { files: ['app.txt'] }"
  const { project } = open({
    '.ops/message.ts': action(
      `${cache}, on: { gitHook: 'commit-msg' }, command: 'grep -q ^feat "$1"'`,
    ),
    '.ops/listed.ts': workflow(
      `${cache}, steps: { it: { command: 'false', staged: { files: 'app.txt' } } }`,
    ),
    '.ops/whole.ts': workflow(
      `${cache}, on: { gitHook: 'pre-commit' }, steps: { it: { command: 'grep -q app app.txt' } }`,
    ),
  })
  project.git('init', '-q')
  const hook = async (...args) => (await project.ops(['hooks', 'run', ...args])).code
  for (const [text, code] of [
    ['feat: a', 0],
    ['oops', 1],
  ]) {
    project.write({ message: text })
    expect(await hook('commit-msg', 'message')).toBe(code)
  }

  expect((await project.run('listed')).ok).toBe(true)
  project.git('add', 'app.txt')
  expect((await project.run('listed')).ok).toBe(false)

  expect(await hook('pre-commit')).toBe(0)
  project.write({ 'app.txt': 'broken' })
  project.git('add', 'app.txt')
  project.write({ 'app.txt': 'app ' })
  expect(await hook('pre-commit')).toBe(1)
})
