import { expect, test } from 'vitest'
import { action, createProject, opsBin, start, waitFor } from '../../support/project.js'

const GREET = action(`name: '问候', category: '工具',
  inputs: { who: { type: 'string', description: 'Whom to greet', default: 'you' } },
  run({ inputs, log, progress }) { log('at %d', 1); progress({ message: 'half', current: 1, total: 2 }); return { hi: inputs.who } }`)

test('prints data on stdout, and the log and progress on stderr', async () => {
  const { code, stdout, stderr } = await createProject({ '.ops/greet.ts': GREET }).ops([
    'run',
    'greet',
  ])
  expect([code, JSON.parse(stdout)]).toEqual([0, { hi: 'you' }])
  expect(stderr.split('\n').sort()).toEqual(['', '[1/2] half', 'at 1'])
})

test('streams output while the run goes on, and does not print it again as data', async () => {
  const project = createProject({
    '.ops/it.ts': action("command: 'echo early; until [ -e go ]; do sleep 0.05; done'"),
  })
  const { output, done } = project.start(['run', 'it'])
  await waitFor(() => output.stdout === 'early\n')
  project.write({ go: '' })
  expect(await done).toMatchObject({ code: 0, stdout: 'early\n' })
})

test('with --json, what a script prints stays out of stdout', async () => {
  const project = createProject({
    '.ops/it.ts': action("run() { console.log('running') }", "console.log('importing')"),
  })
  expect((await project.run('it')).logs).toBe('importing\nrunning\n')
  expect(JSON.parse((await project.ops(['list', '--json'])).stdout).version).toBe(1)
})

test('list, show and --help describe an action, from any folder', async () => {
  const project = createProject({ '.ops/greet.ts': GREET, 'src/deep/x': '' })
  const output = async (...args) => (await project.ops(args, { cwd: 'src/deep' })).stdout
  await output('gen')
  expect(await output()).toMatch(/^工具\n {2}greet {2}Does one small thing/)
  expect(JSON.parse(await output('list', '--json'))).toEqual(
    project.readJson('.ops/generated/actions.json'),
  )
  expect(await output('show', 'greet')).toMatch(/问候 \(greet\)[^]*origin +\.ops\/greet\.ts/)
  expect(JSON.parse(await output('show', 'greet', '--json'))).toMatchObject({
    id: 'greet',
    origin: '.ops/greet.ts',
  })
  expect(await output('run', 'greet', '--help')).toContain(
    '--who=<string>  Whom to greet (default "you")',
  )
  expect(await output('--help')).toContain('ops gen')
})

test('a description cannot steer the terminal or forge a row', async () => {
  const project = createProject({
    '.ops/it.ts': action("command: 'true', description: 'a\\n  fake  \\x1b[2Jb'"),
  })
  expect((await project.ops(['list'])).stdout).toBe('General\n  it  a fake \\u001b[2Jb\n')
})

test.each([
  [['run', 'gret'], 'Did you mean "greet"?'],
  [['show', 'gret'], 'Did you mean "greet"?'],
  [['run'], 'ops run --help'],
  [['gne'], 'Did you mean "gen"?'],
  [['gen', '--chek'], 'chek'],
  [['run', 'greet', 'stray'], '"stray" belongs to no flag'],
])('bad usage exits 2: %s', async (args, part) => {
  const { code, stderr, stdout } = await createProject({ '.ops/greet.ts': GREET }).ops(args)
  expect([code, stdout, stderr]).toEqual([2, '', expect.stringContaining(part)])
})

test('says what to do where there is no .ops folder', async () => {
  expect(await createProject().ops(['gen'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no .ops/ folder'),
  })
})

test.each(['list', 'run endless'])('ops %s ends quietly when its reader goes', async (command) => {
  const project = createProject({
    '.ops/endless.ts': action(`command: 'yes', description: '${'long '.repeat(100_000)}'`),
  })
  const { stdout, stderr } = await start(
    'bash',
    ['--norc', '-c', `node "$0" ${command} | head -1`, opsBin],
    {
      cwd: project.root,
    },
  ).done
  expect([stdout.split('\n').length, stderr]).toEqual([2, ''])
})

test('says how to pass an unknown flag on, where an input takes the rest', async () => {
  const inputs = "inputs: { args: { type: 'text', description: 'd', list: true, rest: true } }"
  const project = createProject({ '.ops/lint.ts': action(`${inputs}, command: 'true'`) })
  expect((await project.ops(['lint', '--fix'])).stderr).toContain('put it after --.')
})
