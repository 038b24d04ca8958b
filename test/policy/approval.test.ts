import { symlinkSync } from 'node:fs'
import { expect, test } from 'vitest'
import { toAction } from '../../tools/catalog/to-action.js'
import { approvalText, questionFor } from '../../tools/policy/approval.js'
import { action, createProject, generatedProject, start } from '../support/project.js'
import { openTerminal, terminalTest } from '../support/terminal.js'

const NOTE = "note: { type: 'text', description: 'd' }"
const FILES = {
  '.ops/prepare.ts': action("agentTool: true, effect: 'read', command: 'touch prepared'"),
  '.ops/wipe.ts': action(
    `agentTool: true, effect: 'destructive', needs: ['prepare'], inputs: { ${NOTE} }, command: 'printf %s "$INPUT_NOTE" > wiped'`,
  ),
  '.ops/deploy.ts':
    action(`agentTool: true, confirm: { question: 'Really?', when: { env: ['prod'] } },
    inputs: { env: { type: 'choice', description: 'd', options: ['dev', 'prod'], default: 'dev' } }, command: 'true'`),
  '.ops/outer.ts': action(
    `agentTool: true, effect: 'read', calls: ['wipe'], async run({ $, runAction }) { await $\`touch outer\`; await runAction('wipe') }`,
  ),
  '.ops/ship.ts': action(
    `agentTool: true, calls: ['deploy'], inputs: { ${NOTE} }, run: ({ inputs, runAction }) => runAction('deploy', { env: inputs.note })`,
  ),
}
const ran = (project) => ['prepared', 'wiped', 'outer'].filter(project.exists)

test('refuses a destructive action, and what it needs, when no one can approve it', async () => {
  const project = await generatedProject(FILES)
  const refused = { code: 3, error: { code: 'CONFIRMATION_REQUIRED' } }
  expect(await project.run('wipe', [], { input: 'y\n', env: { CI: 'true' } })).toMatchObject(
    refused,
  )
  expect(await project.call('wipe', { _approved: true })).toMatchObject(refused)
  expect(await project.call('outer')).toMatchObject(refused)
  expect((await project.call('wipe', { yes: true })).error.code).toBe('INVALID_INPUT')
  expect((await project.ops(['call', 'wipe', '--yes'])).code).toBe(2)
  expect(ran(project)).toEqual([])
})

test('the refusal holds a command that repeats the call exactly', async () => {
  const project = await generatedProject(FILES)
  project.install()
  for (const note of ["it's $(id)\n\x1b[2J\u202e", '']) {
    const command = (await project.call('wipe', { note })).error.message.split('\n').at(-1)
    await start('bash', ['--norc', '-c', `${command} --yes`], { cwd: project.root }).done
    expect(project.read('wiped')).toBe(note)
  }
})

test('--yes approves once for the whole graph, and the audit log says so', async () => {
  const project = createProject(FILES)
  expect((await project.run('outer', ['--yes'])).ok).toBe(true)
  const starts = project.audit().filter(({ event }) => event === 'start')
  expect(starts.map(({ actionId, approvedBy }) => [actionId, approvedBy])).toEqual([
    ['outer', '--yes'],
    ['wipe', '--yes'],
    ['prepare', null],
  ])
})

test('a conditional approval goes by the actual inputs, also those that a script chooses', async () => {
  const project = await generatedProject(FILES)
  const codes = []
  for (const [tool, inputs] of [
    ['deploy', {}],
    ['deploy', { env: 'prod' }],
    ['ship', { note: 'dev' }],
    ['ship', { note: 'prod' }],
  ]) {
    codes.push((await project.call(tool, inputs)).code)
  }
  expect(codes).toEqual([0, 3, 0, 3])
})

test('the generated files show what an action takes on from those it reaches', async () => {
  const project = await generatedProject(FILES)
  const outer = project
    .readJson('.ops/generated/actions.json')
    .actions.find(({ id }) => id === 'outer')
  expect(outer).toMatchObject({ effect: 'destructive', confirm: true, confirmVia: ['wipe'] })
  expect(project.readJson('.ops/generated/tools/outer.json').description).toContain(
    "Effect: destructive. Needs a person's approval: each run.",
  )
  expect(project.read('.ops/README.md')).toContain('Needs approval: when env is prod')
})

test('--plan shows the order and the questions, and runs and records nothing', async () => {
  const project = createProject(FILES)
  const { code, stdout } = await project.ops(['run', 'wipe', '--plan', '--yes'])
  expect([code, stdout]).toEqual([
    0,
    expect.stringMatching(/Would run:\n {2}prepare .*\n {2}wipe [^]*Run wipe\?/),
  ])
  expect((await project.run('deploy', ['--plan', '--env=prod'])).questions).toEqual(['Really?'])
  expect([ran(project), project.exists('.ops/.state/audit.jsonl')]).toEqual([[], false])
})

terminalTest.each([
  [['y', 'Enter'], 0, ['prepared', 'wiped']],
  [['Enter'], 3, []],
  [['C-d'], 3, []],
  [['C-c'], 130, []],
])('on a terminal it asks first, showing control characters: %j', async (keys, code, files) => {
  const project = createProject(FILES)
  const terminal = openTerminal(project, "ops run wipe --note=$'a\\e[2J\\nb\\u202e'")
  const screen = await terminal.shows('Approve? [y/N]')
  expect(screen).toContain(
    'Wipe (wipe), effect: destructive\n  note: "a\\u001b[2J\\nb\\u202e"\nRun wipe?',
  )
  expect(ran(project)).toEqual([])
  terminal.type(...keys)
  expect([await terminal.exitCode(), ran(project)]).toEqual([code, files])
})

terminalTest('a y piped in on a terminal is no approval', async () => {
  expect(await openTerminal(createProject(FILES), 'echo y | ops run wipe').exitCode()).toBe(3)
})

terminalTest.each(["command: 'BODY'", 'run: ({ $ }) => $`BODY`'])(
  'an interactive action has the terminal, and its own Ctrl-C: %s',
  async (fields) => {
    const body =
      'trap "echo caught" INT; test -t 1; echo ready; until read -r line </dev/tty; do :; done; echo "got $line"'
    const project = createProject({
      '.ops/it.ts': action(`interactive: true, ${fields.replace('BODY', body)}`),
    })
    expect((await project.run('it')).error.code).toBe('DENIED')
    const terminal = openTerminal(project, 'ops run it')
    await terminal.shows('ready')
    terminal.type('C-c')
    await terminal.shows('caught')
    terminal.type('hello', 'Enter')
    expect([await terminal.exitCode(), terminal.screen()]).toEqual([
      0,
      expect.stringContaining('got hello'),
    ])
    expect((await project.ops(['logs', 'last'])).stdout).not.toContain('hello')
  },
)

test('confirm.when knows a path however it is spelt', async () => {
  const project = createProject({
    '.ops/clear.ts': action(`confirm: { when: { folder: ['prod/', './live'] } }, command: 'true',
      inputs: { folder: { type: 'path', description: 'd' } }`),
  })
  const codeFor = async (folder) => (await project.run('clear', [`--folder=${folder}`])).code
  expect([await codeFor('prod/'), await codeFor('live'), await codeFor('dev')]).toEqual([3, 3, 0])
})

test('confirm.when asks if any item of a list is named, and not for an input that is absent', () => {
  const deploy = toAction('deploy', '.ops/deploy.ts', { confirm: { when: { env: ['prod'] } } })
  const given = [{ env: ['dev', 'prod'] }, { env: ['dev'] }, {}]
  expect(given.map((inputs) => questionFor('/nowhere', deploy, inputs))).toEqual([
    'Run deploy?',
    undefined,
    undefined,
  ])
})

test('a question says how much of a long input it leaves out', () => {
  const text = approvalText(toAction('it', '.ops/it.ts', {}), { note: 'a'.repeat(5000) }, ['Sure?'])
  expect(text).toMatch(/note: "a{3999} \[and 1002 more characters\]\nSure\?$/)
})

test('a guarded path asks however it is spelt', async () => {
  const project = createProject({
    '.ops/wipe.ts': action(`confirm: { when: { dir: ['current', 'later/prod'] } }, command: 'true',
      inputs: { dir: { type: 'path', description: 'd' } }`),
    'envs/prod/file': '',
    'envs/dev/file': '',
  })
  symlinkSync('envs/prod', project.path('current'))
  symlinkSync('envs/prod', project.path('alias'))
  symlinkSync('.', project.path('here'))
  const spellings = ['envs/prod', 'alias', project.path('envs/dev/../prod/'), 'here/later/prod']
  const codes = await Promise.all(
    [...spellings, 'envs/dev'].map(async (dir) => (await project.run('wipe', ['--dir', dir])).code),
  )
  expect(codes).toEqual([3, 3, 3, 3, 0])
})
