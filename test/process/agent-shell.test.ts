import { expect, test } from 'vitest'
import { agentClientOf } from '../../tools/process/agent-shell.js'
import { action, config, createProject, generatedProject } from '../support/project.js'
import { openTerminal, terminalTest } from '../support/terminal.js'
import { runningPanel, SERVICE } from '../surfaces/panel/running-panel.js'

const env = { CODEX_THREAD_ID: 'thread' }
const WIPE = { '.ops/wipe.ts': action("confirm: true, panelEntry: true, command: 'touch ran'") }
const GATED = {
  '.ops/ops.config.ts': config('agent: { gateShells: true }'),
  '.ops/tool.ts': action("agentTool: true, command: 'echo done'"),
  '.ops/mine.ts': action("panelEntry: true, on: { dispatch: true }, command: 'touch ran'"),
}

test.each([
  [{ CLAUDECODE: '1', CLAUDE_CODE_CHILD_SESSION: '1' }, 'claude'],
  [{ COPILOT_CLI: '1' }, 'copilot'],
  [{ CURSOR_AGENT: '1' }, 'cursor'],
  [{ GEMINI_CLI: '1', OPS_SESSION: 'chat' }, 'gemini'],
  [{ OPENCODE: '1' }, 'opencode'],
  [{ OPS_SESSION: 'chat' }, 'other'],
  [{ CLAUDECODE: '1', CURSOR_TRACE_ID: 'a', GEMINI_CLI_IDE_SERVER_PORT: '1' }, undefined],
  [{ OPENCODE: '1', OPENCODE_PID: '7', OPENCODE_TERMINAL: '1' }, undefined],
  [{ AGENT: '1', CODEX_HOME: '/home/codex', GEMINI_CLI: '' }, undefined],
])('%j is the shell of %s', (variables, client) => {
  expect(agentClientOf(variables)).toBe(client)
})

test.each([
  ['CODEX_THREAD_ID', 'codex'],
  ['OPS_SESSION', 'other'],
])('--yes approves nothing where %s is set', async (variable, agentClient) => {
  const project = createProject(WIPE)
  const { error } = await project.run('wipe', ['--yes'], { env: { [variable]: 'chat' } })
  expect(error?.code).toBe('CONFIRMATION_REQUIRED')
  expect(error?.message).toContain(variable)
  expect(project.exists('ran')).toBe(false)
  expect(project.audit()).toMatchObject([{ event: 'refused', caller: 'cli', agentClient }])
})

terminalTest('no question is put to a terminal into which a model can type', async () => {
  const project = createProject(WIPE)
  const terminal = openTerminal(project, 'ops run wipe', { env })
  terminal.type('y', 'Enter')
  expect(await terminal.exitCode()).toBe(3)
  expect(project.exists('ran')).toBe(false)
})

test('a panel that was started there approves nothing, and says so', async () => {
  const panel = await runningPanel(createProject(WIPE), { env })
  const { result } = await panel.run('wipe')
  expect(result.error.code).toBe('CONFIRMATION_REQUIRED')
  expect(panel.output.stderr).toContain('CODEX_THREAD_ID')
})

test('without gateShells, what needs no approval runs, and its record names the client', async () => {
  const project = createProject({ '.ops/mine.ts': action("command: 'true'") })
  await project.run('mine', [], { env })
  await project.run('mine')
  const ends = project.audit().filter(({ event }) => event === 'end')
  expect(ends.map(({ ok, caller, agentClient }) => [ok, caller, agentClient])).toEqual([
    [true, 'cli', 'codex'],
    [true, 'cli', undefined],
  ])
})

test('with gateShells, every way in from that shell is the caller agent', async () => {
  const project = await generatedProject(GATED)
  expect(await project.run('tool', [], { env })).toMatchObject({ ok: true })
  expect(project.audit().at(-1)).toMatchObject({ caller: 'agent', agentClient: 'codex' })
  for (const flags of [[], ['--plan'], ['--remote']]) {
    const { code, stderr } = await project.ops(['run', 'mine', ...flags], { env })
    expect([code, stderr]).toEqual([3, expect.stringContaining('agent')])
  }
  const panel = await runningPanel(project, { env })
  expect((await panel.run('mine')).result.error.code).toBe('DENIED')
  project.write({ '.ops/ops.config.ts': config('') })
  expect((await project.run('mine', [], { env })).error?.code).toBe('DENIED')
  expect(project.exists('ran')).toBe(false)
  expect((await project.run('mine')).ok).toBe(true)
})

test('with gateShells, --yes on a guarded tool makes a request', async () => {
  const project = await generatedProject({
    ...GATED,
    '.ops/ship.ts': action("agentTool: true, confirm: true, command: 'touch ran'"),
  })
  const { error } = await project.run('ship', ['--yes'], { env })
  expect(error).toMatchObject({ code: 'CONFIRMATION_REQUIRED', requestId: expect.any(String) })
  expect(project.exists('ran')).toBe(false)
})

test('gateShells holds before ops gen has run', async () => {
  const project = createProject(GATED)
  expect((await project.run('mine', [], { env })).ok).toBe(false)
  expect(project.exists('ran')).toBe(false)
})

test("a gated shell cannot stop a person's service", async () => {
  const project = await generatedProject({ ...GATED, '.ops/web.ts': SERVICE })
  await project.ops(['service', 'start', 'web'])
  const refused = await project.ops(['service', 'stop', 'web'], { env })
  const stopped = await project.ops(['service', 'stop', 'web'])
  expect([refused.code, stopped.stdout]).toEqual([3, 'Stopped web.\n'])
})
