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
