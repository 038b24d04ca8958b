import { execFileSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { action, waitFor, workflow } from '../../support/project.js'
import { openTerminal, terminalTest } from '../../support/terminal.js'
import { idle, serviceProject } from './fixtures.js'

const STACK = {
  '.ops/db.ts': idle('db'),
  '.ops/api.ts': idle('api', 'internal: true'),
  '.ops/web.ts': idle('web'),
  '.ops/dev.ts': workflow(
    "steps: { db: { uses: 'db' }, api: { uses: 'api', needs: ['db'] }, web: { uses: 'web' } }",
  ),
}
const NAMES = ['db', 'api', 'web']

function openStack(more = {}) {
  const project = serviceProject({ ...STACK, ...more })
  return { ...project, pids: () => NAMES.map((name) => project.read(`${name}.pid`)) }
}

test('in the foreground: follows one log, restarts one, and ends with its last service', async () => {
  const project = openStack()
  const dev = project.start(['run', 'dev'])
  await waitFor(() => dev.output.stderr.includes('dev is ready'))
  const logs = project.start(['logs', '-f', 'api'])
  await waitFor(() => logs.output.stdout.includes('api is ready'))

  const before = project.pids()
  expect(await project.service(['restart', 'api'])).toMatchObject({ code: 0, actionId: 'api' })
  expect(project.pids().map((pid, index) => pid === before[index])).toEqual([true, false, true])
  await waitFor(() => logs.output.stdout.includes('api is ready again'))

  await project.service(['stop', 'api'])
  expect(await logs.done).toMatchObject({
    code: 0,
    stdout: (await project.ops(['logs', 'api'])).stdout,
  })
  await project.service(['stop', 'db'])
  expect(NAMES.map(project.isUp)).toEqual([false, false, true])
  await project.service(['stop', 'web'])
  expect((await dev.done).code).toBe(0)
})

test('detached: restarts what others need, or all, and a stop takes only its dependents', async () => {
  const project = openStack()
  const { runId } = await project.service(['start', 'dev'])
  const first = project.pids()
  expect((await project.service(['restart', 'db'])).code).toBe(0)
  const second = project.pids()
  expect(second.map((pid, index) => pid === first[index])).toEqual([false, true, true])
  expect((await project.service(['restart', runId])).data.restarted).toHaveLength(3)
  expect(project.pids().filter((pid) => second.includes(pid))).toEqual([])

  await project.service(['stop', 'db'])
  await waitFor(() => !project.isUp('api'))
  const running = async () => (await project.service(['list'])).map(({ id }) => id)
  await waitFor(async () => (await running()).join() === 'dev,web')
  await project.service(['stop', 'web'])
  await waitFor(async () => (await running()).length === 0)
  expect(project.audit().at(-1)).toMatchObject({ runId, event: 'end', errorCode: 'FAILED' })
})

test('a restart that fails leaves the rest of the stack up', async () => {
  const project = openStack({
    '.ops/build.ts': action("agentTool: true, command: 'test ! -e broken'"),
    '.ops/web.ts': idle('web', "needs: ['build']"),
  })
  await project.service(['start', 'dev'])
  project.write({ broken: '' })
  expect(await project.service(['restart', 'web'])).toMatchObject({
    code: 1,
    error: { message: expect.stringContaining('web ended before it was ready again') },
  })
  expect((await project.service(['list'])).map(({ id }) => id)).toEqual(['dev', 'db', 'api'])
})

const TOKEN = `ghp_${'Zq8x'.repeat(9)}`
const echoing = (word, fields = '') =>
  action(`service: { ready: { log: '^up$' } }, ${fields}
    inputs: { text: { type: 'string', description: 'Any text', pattern: '^[a-zA-Z0-9_]+$' } },
    command: 'echo ${word} $INPUT_TEXT >> seen; echo up; exec sleep 120'`)

test('keeps the true inputs without storing them, and passes the gate and approval', async () => {
  const project = serviceProject({ '.ops/api.ts': echoing('old', 'confirm: true,') })
  const { runId } = await project.service(['start', 'api', `--text=${TOKEN}`, '--yes'])
  const refusal = async (args, env = {}) =>
    (await project.service(['restart', ...args], { env })).error?.code
  expect(await refusal(['api'])).toBe('CONFIRMATION_REQUIRED')
  expect(await refusal(['api', '--yes'], { OPS_SESSION: 'another' })).toBe('DENIED')
  expect(await refusal(['nothing'])).toBe('UNAVAILABLE')
  project.write({ '.ops/api.ts': echoing('new', "callers: ['ci'],") })
  expect(await refusal(['api', '--yes'])).toBe('DENIED')
  project.write({ '.ops/api.ts': echoing('new') })
  expect(await refusal(['api'])).toBe('CONFIRMATION_REQUIRED')
  expect(project.read('seen')).toBe(`old ${TOKEN}\n`)

  const { code, stderr } = await project.ops(['service', 'restart', 'api', '--yes'])
  expect([code, project.read('seen')]).toEqual([0, `old ${TOKEN}\n`.repeat(2)])
  expect(stderr).toContain('api keeps the script that it was started with')
  expect(project.audit().at(-1)).toMatchObject({ restartOf: runId, approvedBy: '--yes', ok: true })
  const grep = () => execFileSync('grep', ['-rq', '-D', 'skip', TOKEN, project.path('.ops')])
  expect(grep).toThrow(expect.objectContaining({ status: 1 }))
})

test('a detached service takes its edited script, with the same inputs', async () => {
  const project = serviceProject({ '.ops/api.ts': echoing('old') })
  await project.service(['start', 'api', '--text=x'])
  project.write({ '.ops/api.ts': echoing('new') })
  const { runId } = await project.service(['restart', 'api'])
  expect(project.read('seen')).toBe('old x\nnew x\n')
  expect((await project.service(['list'])).map((service) => service.runId)).toEqual([runId])
})

terminalTest.each(['ops dev', 'ops watch dev'])(
  '%s shows the logs once all is up',
  async (line) => {
    const serve = 'echo up; until test -e go; do sleep 0.05; done; seq 101 130; sleep 120'
    const project = openStack({
      '.ops/web.ts': action(`service: { ready: { log: '^up$' } }, command: '${serve}'`),
      '.ops/dev.ts': STACK['.ops/dev.ts'].replace('steps:', "watch: ['src/**'], steps:"),
    })
    const terminal = openTerminal(project, line)
    expect(await terminal.shows('[web] up')).toMatch(/─ ✔ api/)
    project.write({ go: '' })
    expect(await terminal.shows('[web] 130')).toContain('[web] 101\n[web] 102\n')
    terminal.type('C-c')
    expect(await terminal.exitCode()).toBe(130)
    expect(terminal.screen()).not.toMatch(/u001b|--resume/)
  },
)

terminalTest('a failure of what two services need is told once', async () => {
  const needs = "needs: ['db', 'migrate']"
  const project = openStack({
    '.ops/db.ts': idle('db').replace('echo db >> stopped', 'echo bye'),
    '.ops/migrate.ts': action(
      String.raw`agentTool: true, command: 'printf "10%%\\rno table\\n" >&2; exit 1'`,
    ),
    '.ops/api.ts': idle('api', needs),
    '.ops/web.ts': idle('web', needs),
    '.ops/dev.ts': workflow("steps: { api: { uses: 'api' }, web: { uses: 'web' } }"),
  })
  const terminal = openTerminal(project, 'ops dev')
  expect(await terminal.exitCode()).toBe(1)
  const screen = terminal.screen()
  expect(screen).toContain('code 1:\nno table\nThe step web failed, as api did.\n')
  expect(screen.match(/^── /gm)).toHaveLength(1)
  expect(screen).not.toMatch(/✖.*bye/)
})
