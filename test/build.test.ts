import { cpSync, readdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import {
  bundleFiles,
  fileHolding,
  filesLoadedBy,
  modulesIn,
  modulesLoadedBy,
} from './support/bundle.js'
import { action, createProject, repository, start } from './support/project.js'

test('each module is in one file of dist/', () => {
  const modules = bundleFiles().flatMap(modulesIn)
  expect(modules).toContain('tools/define/failure.ts')
  expect(modules.filter((module, index) => modules.indexOf(module) !== index)).toEqual([])
})

test('no file starts a program by requiring it', () => {
  const programs = ['ops-cli', 'worker', 'loader', 'supervisor', 'reaper'].map((n) => `${n}.cjs`)
  const others = bundleFiles().filter((file) => !programs.includes(file))
  expect(filesLoadedBy(others).filter((file) => programs.includes(file))).toEqual([])
})

test('dist/ holds no bytecode', () => {
  const names = readdirSync(join(repository, 'dist'))
  expect(names.filter((name) => !/\.(c?js|map|txt)$/.test(name))).toEqual(['panel', 'types'])
})

test('with source maps on, a stack names our sources, and a failure still names the script', async () => {
  const project = createProject({
    '.ops/stack.ts': action('run: () => new Error().stack', "void import('node:os')"),
    '.ops/fails.ts': action('run: ({ $ }) => $`echo ${undefined}`'),
  })
  const env = { NODE_OPTIONS: '--enable-source-maps' }
  expect((await project.run('stack', [], { env })).data).toMatch(/worker\/main\.ts:\d+/)
  expect(JSON.stringify((await project.run('fails', [], { env })).error)).toContain('fails.ts:4')
})

test('help is laid out, by the parts of yargs that are loaded late', async () => {
  const { code, stdout } = await createProject().ops(['list', '--help'])
  expect([code, stdout]).toEqual([0, expect.stringMatching(/--help +Show help/)])
})

test('a plain run loads no yargs', () => {
  const modules = modulesLoadedBy([
    'ops-cli.cjs',
    fileHolding('tools/surfaces/cli/commands/run.ts'),
  ])
  expect(modules).toContain('tools/run/invoke.ts')
  expect(modules.filter((module) => module.includes('yargs'))).toEqual([])
})

test('a short command loads none of the late files, and each of them can be loaded first', async () => {
  const project = createProject({
    '.ops/it.ts': action("command: 'true'"),
    'spy.cjs': "process.on('exit', () => console.error(Object.keys(require.cache).join('\\n')))",
  })
  await project.ops(['run', 'it'])
  const env = { NODE_OPTIONS: `--require ${project.path('spy.cjs')}` }
  const { stderr } = await project.ops(['run', 'it'], { env })
  expect(stderr).toContain(fileHolding('tools/run/invoke.ts'))
  expect(stderr.split('\n').filter((file) => /\/(late|ajv)-/.test(file))).toEqual([])

  const late = bundleFiles().filter((file) => file.startsWith('late-'))
  expect(late).toContain(fileHolding('tools/policy/sandbox.ts'))
  for (const file of late) {
    const unset = `Object.entries(require('./${file}')).filter(([, value]) => value === undefined)`
    const cwd = join(repository, 'dist')
    expect((await start(process.execPath, ['-p', unset], { cwd }).done).stdout).toBe('[]\n')
  }
})

test.each([
  ['with', {}],
  ['without', { HOME: '' }],
])('a run goes on after its command has removed ops, %s a compile cache', async (_, env) => {
  const project = createProject({
    '.ops/clean.ts': action(`secrets: ['API_TOKEN'], timeout: 2000,
      command: 'rm -r node_modules; printf "1%%\\\\r$API_TOKEN\\\\n"; sleep 60'`),
  })
  const installed = project.path('node_modules/ops-as-code')
  for (const name of ['bin', 'dist', 'package.json']) {
    const filter = (path) => !/\/types$|\.map$/.test(path)
    cpSync(join(repository, name), join(installed, name), { recursive: true, filter })
  }
  symlinkSync(join(repository, 'node_modules'), join(installed, 'node_modules'))
  const { stdout } = await start('node', [`${installed}/bin/ops.js`, 'run', 'clean', '--json'], {
    cwd: project.root,
    env: { ...env, API_TOKEN: 'plum-7731-orchard' },
  }).done
  expect(JSON.parse(stdout)).toMatchObject({ logs: '***\n', error: { code: 'TIMEOUT' } })
})
