import { readdirSync, readlinkSync, statSync } from 'node:fs'
import { expect, test } from 'vitest'
import { action, createProject, workflow } from '../../../support/project.js'

const BUILD = action(`cache: { files: ['src/**'], outputs: ['dist/**'], restore: true },
  command: 'printf x >> runs; rm -rf dist; cp -r src dist; chmod +x dist/main; ln -s main dist/link; ls src'`)

test('outputs come back after a switch of branch and back, or after they are removed', async () => {
  const project = createProject({ '.ops/build.ts': BUILD, 'src/main': 'one' })
  const build = async () => [(await project.run('build')).data, project.read('runs').length]
  await build()
  project.write({ 'src/main': 'two', 'src/extra': '' })
  expect(await build()).toEqual(['extra\nmain\n', 2])

  project.write({ 'src/main': 'one' })
  project.remove('src/extra')
  expect((await project.run('build', ['--plan'])).runs[0].cache.status).toBe('restore')
  expect(project.read('dist/main')).toBe('two')
  expect(await build()).toEqual(['main\n', 2])
  expect([project.read('dist/main'), project.exists('dist/extra')]).toEqual(['one', false])

  project.remove('dist')
  expect(await build()).toEqual(['main\n', 2])
  expect(statSync(project.path('dist/main')).mode & 0o100).toBe(0o100)
  expect(readlinkSync(project.path('dist/link'))).toBe('main')

  project.write({ 'dist/mine': '' })
  expect(await build(), 'a file that no run made is in the way').toEqual(['main\n', 3])

  project.remove('dist')
  for (const key of readdirSync(project.path('.ops/.state/outputs'))) {
    for (const name of ['0', '1']) project.write({ [`.ops/.state/outputs/${key}/${name}`]: 'bad' })
  }
  expect(await build(), 'the store is damaged').toEqual(['main\n', 4])
  expect(project.read('dist/main')).toBe('one')
})

test('--plan names what causes a miss, and --force ignores the cache unless an input has that name', async () => {
  const cached = (fields) =>
    action(`cache: { files: ['src/**'] }, command: 'printf x >> runs', ${fields}`)
  const project = createProject({
    '.ops/it.ts': cached("envFile: '.env'"),
    '.ops/own.ts': cached("inputs: { force: { type: 'boolean', description: 'd' } }"),
    '.env': 'STAGE=a',
    'src/a': '',
    'src/b': '',
  })
  const plan = async () => (await project.ops(['run', 'it', '--plan'])).stdout
  expect(await plan()).toMatch(/it +miss\n +no result is kept/)
  await project.run('it')
  expect(await plan()).toMatch(/Cache:\n +it +hit\n/)
  await project.run('it', ['--force'])
  await project.run('own', ['--force'])
  await project.run('own', ['--force'])
  expect(project.read('runs')).toBe('xxx')

  project.write({ 'src/a': 'new', 'src/c': '', '.env': 'STAGE=b' })
  project.remove('src/b')
  expect((await project.run('it', ['--plan'])).runs[0].cache.changes.sort()).toEqual([
    'STAGE in the envFile of it has changed',
    'src/a has changed',
    'src/b is gone',
    'src/c is new',
  ])
})

test('an input in the globs gives each run of a matrix its own result', async () => {
  const project = createProject({
    '.ops/build.ts': action(`inputs: { dir: { type: 'string', description: 'd' } },
      cache: { files: ['\${dir}/src/**'], outputs: ['\${dir}/out/**'], restore: true },
      command: 'printf x >> .ops/.state/count; cd "$INPUT_DIR"; rm -rf out; cp -r src out'`),
    '.ops/all.ts': workflow(
      `steps: { first: { command: 'true' },
        each: { uses: 'build', needs: ['first'], matrix: { dir: ['a', '[a] (b)'] } } }`,
    ),
    'a/src/main': 'a',
    '[a] (b)/src/main': 'one',
  })
  const runsSoFar = async () =>
    (await project.run('all')).ok && project.read('.ops/.state/count').length
  const planned = async (id, flags = []) =>
    (await project.run(id, ['--plan', ...flags])).runs.find((run) => run.cache).cache
  expect([await runsSoFar(), await runsSoFar()]).toEqual([2, 2])

  project.write({ '[a] (b)/src/main': 'two' })
  expect(await planned('all')).toMatchObject({
    status: 'miss',
    changes: ['[[a] (b)] [a] (b)/src/main has changed'],
  })
  expect(await runsSoFar()).toBe(3)
  project.write({ '[a] (b)/src/main': 'one' })
  expect([await runsSoFar(), project.read('[a] (b)/out/main')]).toEqual([3, 'one'])

  expect((await planned('build')).changes[0]).toContain('has no value')
  expect((await planned('build', ['--dir=../a'])).changes[0]).toContain('out of the repository')
})

test('inputs whose hashes start alike keep their own results', async () => {
  const project = createProject({
    '.ops/it.ts': action(`inputs: { n: { type: 'integer', description: 'd' } },
      cache: { files: [] }, command: 'printf x >> runs'`),
    '.ops/all.ts': workflow("steps: { each: { uses: 'it', matrix: { n: [31, 48] } } }"),
  })
  await project.run('all')
  await project.run('all')
  expect(project.read('runs')).toBe('xx')
})
