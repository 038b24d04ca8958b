import { expect, test } from 'vitest'
import type { Result } from '../../../tools/define/result.js'
import {
  action,
  createProject,
  generatedProject,
  isAlive,
  start,
  waitFor,
  workflow,
} from '../../support/project.js'
import { openTerminal, terminalTest } from '../../support/terminal.js'

/** Each run adds a line to the file `log`. */
const logs = (text: string, fields = '') => action(`${fields}\ncommand: 'echo ${text} >> log'`)
const positional = (name: string, fields: string) =>
  `${name}: { description: 'It', positional: true, ${fields} }`

const SCRIPTS = {
  'src/a.test.ts': '',
  '.ops/deps.ts': logs('deps', 'internal: true,'),
  '.ops/build.ts': logs('build', "needs: ['deps'],"),
  '.ops/lint.ts': logs(
    'lint',
    "needs: ['deps'], inputs: { force: { type: 'boolean', description: 'F' } },",
  ),
  '.ops/test.ts': logs(
    'test "$@"',
    `aliases: ['t'], needs: ['build'], inputs: { ${positional('files', "type: 'path', list: true")} },`,
  ),
  '.ops/ship.ts': logs(
    'ship $INPUT_ENV $INPUT_COUNT',
    `inputs: {
      ${positional('env', "type: 'choice', options: ['dev', 'prod'], default: 'dev'")},
      ${positional('count', "type: 'integer'")},
    },`,
  ),
  '.ops/fail.ts': action("command: 'exit 7'"),
}

/** Runs a command line, and gives what ran. */
function runner(project: ReturnType<typeof createProject>) {
  return async (line: string, cwd?: string) => {
    project.write({ log: '' })
    const finished = await project.ops(line.split(' '), { cwd })
    return { ...finished, ran: project.read('log').trim().split('\n').join(', ') }
  }
}

test('an id is a command, and bare words fill positional inputs, then name further ids', async () => {
  const ops = runner(createProject(SCRIPTS))
  for (const [line, ran] of [
    ['t src/a.test.ts deps', 'deps, build, test src/a.test.ts deps'],
    ['test -- build', 'deps, build, test build'],
    ['ship --env prod -3', 'ship prod -3'],
    ['build lint t', 'deps, build, lint, test'],
    ['ship prod lint ship dev 2 --exit-code', 'ship prod, deps, lint, ship dev 2'],
    ['run build lint build', 'deps, build, lint, build'],
  ] as const) {
    expect(await ops(line), line).toMatchObject({ code: 0, ran })
  }
  expect((await ops('t a.test.ts', 'src')).ran).toContain('test src/a.test.ts')
  expect((await ops('t --help')).stdout).toMatch(/run test \[files\.\.\.\] \[flags\][^]*Aliases: t/)
})

test('several ids stop at a failure, and --json and --plan give an array', async () => {
  const ops = runner(createProject(SCRIPTS))
  const { code, stdout, ran } = await ops('build fail lint --json --exit-code')
  expect([code, ran]).toEqual([7, 'deps, build'])
  expect(JSON.parse(stdout)).toMatchObject([
    { actionId: 'build', ok: true },
    { actionId: 'fail', ok: false },
  ])
  const planned = await ops('build test --plan --json')
  const ids = (plan) => plan.runs.map((run) => run.action.id)
  expect([planned.ran, JSON.parse(planned.stdout).map(ids)]).toEqual([
    '',
    [['deps', 'build'], ['test']],
  ])
})

test('nothing runs until every word is understood', async () => {
  const project = createProject({
    ...SCRIPTS,
    '.ops/dev.ts': action("command: 'sleep 60', service: { ready: { log: 'up' } }"),
    '.ops/secret.ts': logs('secret', "secrets: ['UNSET_TOKEN'],"),
  })
  const mistakes = [
    ['tset', 'There is no action or command "tset". Did you mean "test"?'],
    ['doctr', 'Did you mean "doctor"?'],
    ['build lnit', 'is no action. Did you mean "lint"?'],
    ['test build', '"build" is an action, and also fits the input "files" of test'],
    ['build test t', 'For the input, write ./t.'],
    ['ship build --count=1', '"--count" cannot go with several ids (ship, build)'],
    ['build lint --force', '"--force" cannot go with several ids'],
    ['build lint --inputs x.json', '--inputs cannot go with several ids'],
    ['build ship staging', '"env" must be'],
    ['dev build', 'dev runs until it is stopped'],
    ['build secret', 'secret needs UNSET_TOKEN'],
    ['build deps', 'deps is internal'],
  ] as const
  for (const [line, message] of mistakes) {
    const { code, stderr } = await project.ops(line.split(' '))
    expect([code, stderr]).toEqual([
      line === 'build deps' ? 3 : 2,
      expect.stringContaining(message),
    ])
  }
  expect((await project.run('test', ['build'])).error?.code).toBe('INVALID_INPUT')
  expect(project.exists('log')).toBe(false)
  expect((await createProject().ops(['inti'])).stderr).toContain('Did you mean "init"?')
})

test('an id that has run as a need is not run again, and its data stays masked', async () => {
  const project = createProject({
    '.ops/key.ts': action("secrets: ['API_TOKEN'], command: 'echo key >> log; echo $API_TOKEN'"),
    '.ops/use.ts': logs('use', "needs: ['key'],"),
  })
  const env = { API_TOKEN: 'Vq7mZt2L' + 'xR9b' }
  const { stdout } = await project.ops(['use', 'key', '--json'], { env })
  expect((JSON.parse(stdout) as Result[]).map(({ actionId }) => actionId)).toEqual(['use', 'key'])
  expect(stdout).not.toContain(env.API_TOKEN)
  expect(project.read('log')).toBe('key\nuse\n')
  expect((await project.ops(['use', 'key'], { env })).stderr).toContain('key has run already')
})

terminalTest('one question covers several ids, and a no runs none of them', async () => {
  const project = createProject({
    '.ops/plain.ts': logs('plain'),
    '.ops/wipe.ts': logs('wipe', "confirm: 'Wipe it?',"),
    '.ops/seed.ts': logs('seed', "needs: ['wipe'], confirm: 'Seed it?',"),
    '.ops/demo.ts': logs('demo', "needs: ['wipe'],"),
  })
  const { code, stderr } = await project.ops(['plain', 'seed'])
  expect([code, stderr]).toEqual([3, expect.stringContaining('run plain && .ops/ops run seed')])

  const terminal = openTerminal(
    project,
    'ops plain seed; echo "no=$?"; ops plain seed demo; echo "yes=$?"',
  )
  await terminal.shows('Approve?')
  terminal.type('n', 'Enter')
  await waitFor(() => /no=3[^]*Approve\?/.test(terminal.screen()))
  expect(project.exists('log')).toBe(false)
  terminal.type('y', 'Enter')
  await terminal.shows('yes=0')
  expect(
    terminal
      .screen()
      .split('no=3')[1]
      ?.match(/Wipe it|Seed it|Approve/g),
  ).toEqual(['Seed it', 'Wipe it', 'Approve'])
  expect(project.read('log')).toBe('plain\nwipe\nseed\ndemo\n')
  const starts = project.audit().filter(({ event }) => event === 'start')
  expect(starts.map(({ approvedBy }) => approvedBy)).toEqual([
    null,
    'terminal',
    'terminal',
    'terminal',
  ])
})

test('an earlier id may write the envFile of a later one, and install its program', async () => {
  const project = createProject({
    '.ops/pull.ts': action(
      "command: 'echo MY_TOKEN=abcdefgh12 > .env; mkdir bin; cp /bin/sh bin/tool'",
    ),
    '.ops/push.ts': action(
      "envFile: '.env', secrets: ['MY_TOKEN'], requires: ['bin/tool'], command: 'test $MY_TOKEN'",
    ),
  })
  expect(await project.ops(['pull', 'push'])).toMatchObject({ code: 0 })
})

test('a service that several ids need starts once, and stops however they end', async () => {
  const project = createProject({
    '.ops/db.ts': action(
      "command: 'echo $$ >> pid; echo up; exec sleep 60', service: { ready: { log: 'up' } }",
    ),
    '.ops/one.ts': action("needs: ['db'], command: 'kill -0 $(cat pid)'"),
    '.ops/two.ts': action("needs: ['db'], command: 'kill -0 $(cat pid)'"),
    '.ops/plain.ts': action("command: 'true'"),
    '.ops/fail.ts': action("command: 'false'"),
  })
  for (const [ids, code] of [
    ['one plain two', 0],
    ['one plain', 0],
    ['one fail two', 1],
  ] as const) {
    expect(await project.ops(ids.split(' ')), ids).toMatchObject({ code })
    expect(project.read('pid')).toMatch(/^\d+\n$/)
    expect(isAlive(project.read('pid'))).toBe(false)
    project.remove('pid')
  }
})

test('Tab completes an id as the first word, then its positional inputs or further ids', async () => {
  const project = await generatedProject(SCRIPTS)
  const offers = async (line: string) =>
    (await project.ops(['__complete', 'bash', line, line.split(' ').at(-1)!])).stdout
      .trim()
      .split('\n')
  expect(await offers('ops l')).toEqual(['words', 'list', 'logs', 'lint'])
  expect(await offers('ops t ')).toEqual(['files'])
  expect(await offers('ops build ship ')).toEqual(['words', 'dev', 'prod'])
  expect(await offers('ops build l')).toEqual(['words', 'lint'])
  expect(await offers('ops ship --c')).toEqual(['words', '--count'])

  project.install()
  await start(project.path('.ops/ops'), ['build', 't'], { cwd: project.path('src') }).done
  expect(project.read('log')).toBe('deps\nbuild\ntest\n')
  expect((await project.ops(['audit', '--action', 't'])).stdout).toMatch(/ test +cli/)
})

test('--all-files gives every tracked match, and neither hides nor stages anything', async () => {
  const project = createProject({
    'a.txt': 'a\n',
    'b.txt': 'b\n',
    'gone.txt': '',
    'c.md': '',
    '.ops/mark.ts':
      action(`inputs: { files: { type: 'path', list: true, rest: true, description: 'F' } },
      command: 'for f; do echo marked >> $f; done'`),
    '.ops/check.ts': workflow(`on: { gitHook: 'pre-commit' },
      steps: { mark: { uses: 'mark', staged: { files: '*.txt' }, fix: true } }`),
    '.ops/own.ts': action(
      "inputs: { allFiles: { type: 'boolean', description: 'A' } }, run: ({ inputs }) => inputs",
    ),
  })
  project.git('init', '-q')
  project.git('add', '.')
  project.git('commit', '-qm', 'first')
  project.write({ 'b.txt': 'unstaged\n', 'new.txt': '' })
  project.remove('gone.txt')

  expect(await project.ops(['check', '--all-files'])).toMatchObject({ code: 0 })
  expect(await project.ops(['hooks', 'run', 'pre-commit', '--all-files'])).toMatchObject({
    code: 0,
  })
  expect(await project.ops(['check'])).toMatchObject({ code: 0 })
  expect(['a.txt', 'b.txt', 'new.txt', 'c.md'].map(project.read)).toEqual([
    'a\nmarked\nmarked\n',
    'unstaged\nmarked\nmarked\n',
    '',
    '',
  ])
  expect([project.exists('gone.txt'), project.git('diff', '--cached')]).toEqual([false, ''])
  expect((await project.run('own', ['--all-files'])).data).toEqual({ allFiles: true })
})
