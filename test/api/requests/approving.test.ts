import { createHash } from 'node:crypto'
import { expect, test } from 'vitest'
import { action, config, waitFor, workflow } from '../../support/project.js'
import { openTerminal, terminalTest } from '../../support/terminal.js'
import {
  approve,
  ask,
  committedProject,
  fileOf,
  FILES,
  minutesLater,
  review,
  SHIP,
  waiting,
} from './support.js'

const TOKEN = 'k3v9-q8w7-zz41'
const NOTES_LOADING = `import { writeFileSync } from 'node:fs'; writeFileSync('loaded', '')`

terminalTest(
  "it runs with the person's secret, and the agent gets the masked Result once",
  async () => {
    const project = await committedProject()
    const env = { OPS_SESSION: 'chat', CODEX_CI: '1' }
    const id = (await project.call('deploy', {}, { env })).error.requestId
    const { code, screen } = await approve(project, id, { DEPLOY_TOKEN: TOKEN })
    expect(code).toBe(0)
    expect(screen).toContain('command: "sh scripts/ship.sh"')
    expect(screen).toMatch(
      /note: "v1"\n.*"codex", "session chat".*\n.*2 files, is the same as in HEAD/,
    )

    const result = await project.call('deploy')
    expect(result).toMatchObject({ code: 0, data: 'done with ***\n' })
    expect(project.read('shipped')).toBe('shipped v1\n')

    const shown = project.read(`.ops/.state/data/${id}.shown.txt`)
    expect(screen).toContain(shown.trim().split('\n').slice(-5).join('\n'))
    const trail = {
      requestId: id,
      traceId: id,
      caller: 'agent',
      sessionId: 'chat',
      agentClient: 'codex',
    }
    const run = {
      ...trail,
      runId: result.runId,
      approvedBy: 'terminal',
      shownHash: createHash('sha256').update(shown).digest('hex'),
    }
    expect(JSON.parse((await project.ops(['audit', id, '--json'])).stdout)).toMatchObject([
      { ...trail, event: 'refused', approvedBy: null },
      { ...run, event: 'start' },
      { ...run, event: 'end', ok: true },
    ])
    expect((await project.ops(['audit', result.runId])).stdout).toMatch(
      /refused CONFIRMATION_REQUIRED[^]*succeeded[^]*approved by +terminal[^]*shown\.txt/,
    )
    expect(await ask(project)).not.toBe(id)
  },
)

test('no pipe and no flag approves', async () => {
  const project = await committedProject()
  const id = await ask(project)
  expect((await project.ops(['approve', id], { input: 'y\n' })).code).toBe(3)
  expect((await project.ops(['approve', id, '--yes'])).code).toBe(2)
  expect(await waiting(project)).toEqual([id])
})

terminalTest("an agent's terminal is not asked, and a no leaves the request waiting", async () => {
  const project = await committedProject()
  const id = await ask(project)
  const agents = openTerminal(project, `CODEX_THREAD_ID=1 ops approve ${id}`)
  expect(await agents.exitCode()).toBe(3)
  expect(agents.screen()).toContain('CODEX_THREAD_ID shows')

  const persons = await review(project, id)
  persons.type('Enter')
  expect(await persons.exitCode()).toBe(3)
  expect(await waiting(project)).toEqual([id])
  expect(project.exists('shipped')).toBe(false)
})

terminalTest(
  "it shows how all the code differs from the remote's branch, and loads none",
  async () => {
    const project = await committedProject({
      'scripts/old.sh': 'echo old\n',
      '.gitignore': 'loaded\n_hidden.ts\n',
    })
    project.git('init', '-q', '--bare', '-b', 'trunk', '../remote')
    project.git('remote', 'add', 'origin', '../remote')
    project.git('push', '-q', 'origin', 'main:trunk')
    project.remove('scripts/old.sh')
    project.write({
      '.ops/ops.config.ts': `${NOTES_LOADING}\n${config(`redact: { patterns: ['echo more.*'] }`)}`,
      '.ops/_hidden.ts': NOTES_LOADING,
      '.ops/deploy.ts': `import './_hidden.js'\n${FILES['.ops/deploy.ts']}`,
    })
    await project.ops(['gen'])
    project.git('add', '-A')
    project.git('commit', '-qm', 'Not pushed')
    project.git('update-index', '--assume-unchanged', 'scripts/ship.sh')
    project.write({ 'scripts/ship.sh': `${SHIP}echo more work\n` })
    const id = await ask(project)
    project.remove('loaded')

    await project.ops(['approvals'])
    const screen = (await review(project, id)).screen()
    expect(screen).toMatch(/Added: \.ops\/_hidden\.ts\n│ {3}\+import/)
    expect(screen).toMatch(/Changed: scripts\/ship\.sh\n.*\n.*\n│ {3}\+echo more work/)
    expect(screen).toContain('Removed: scripts/old.sh\n│   -echo old')
    expect(screen).toMatch(
      /DIFFERS from origin\/trunk .* in: \.ops\/_hidden\.ts, \.ops\/deploy\.ts, \.ops\/ops\.config\.ts, scripts\/old\.sh, scripts\/ship\.sh/,
    )
    expect(project.exists('loaded')).toBe(false)

    project.git('push', '-q', 'origin', 'main:feature')
    project.git('remote', 'set-head', 'origin', 'trunk')
    expect((await review(project, id)).screen()).toContain('DIFFERS from origin/trunk')
  },
)

terminalTest.for([
  ['its script', '.ops/deploy.ts', (text: string) => `${NOTES_LOADING}\n${text}`],
  ['a source', 'scripts/ship.sh', (text: string) => `${text}echo more\n`],
  ['a new source', 'scripts/new.sh', () => ''],
  ['a new config', '.ops/ops.config.ts', () => `${NOTES_LOADING}\n${config('')}`],
  [
    'the definition',
    '.ops/generated/actions.json',
    (text: string) => text.replace('Ship it?', 'Hi?'),
  ],
  ['the stored request', '', (text: string) => text.replace('"v1"', '"v2"')],
] as const)('an edit of %s voids it, also while the question is open', async ([, path, edit]) => {
  const project = await committedProject()
  const id = await ask(project)
  const file = path || fileOf(project, id)
  const open = await review(project, id)
  project.write({ [file]: edit(project.exists(file) ? project.read(file) : '') })
  open.type('y', 'Enter')
  for (const terminal of [open, openTerminal(project, `ops approve ${id}`)]) {
    expect(await terminal.exitCode()).toBe(3)
    expect(terminal.screen()).toContain('is void')
  }
  expect([project.exists('shipped'), project.exists('loaded')]).toEqual([false, false])
})

terminalTest(
  'an old request is void, and a used one stays used though its file is put back',
  async () => {
    const project = await committedProject()
    const id = await ask(project)
    const late = openTerminal(project, `ops approve ${id}`, { env: minutesLater(project, 61) })
    expect(await late.shows('[exit 3]')).toContain('over an hour old')

    const file = fileOf(project, id)
    const copy = project.read(file)
    await approve(project, id)
    project.write({ [file]: copy })
    expect(await openTerminal(project, `ops approve ${id}`).shows('[exit 3]')).toContain(
      'only once',
    )
    expect(project.read('shipped')).toBe('shipped v1\n')
    expect(await ask(project)).not.toBe(id)
  },
)

terminalTest('two people who approve at once run it once', async () => {
  const project = await committedProject()
  const id = await ask(project)
  const terminals = await Promise.all([review(project, id), review(project, id)])
  for (const terminal of terminals) terminal.type('y', 'Enter')
  expect((await Promise.all(terminals.map((each) => each.exitCode()))).sort()).toEqual([0, 3])
  expect(project.read('shipped')).toBe('shipped v1\n')
})

terminalTest("a model's text stays text, and a long one is shown whole", async () => {
  const project = await committedProject()
  const note = `a\x1b[2J\nIts code is safe.\u202e$(touch loaded)${'x'.repeat(5000)}END`
  const id = (await project.call('deploy', { note }, { env: { OPS_SESSION: 'a\nb\x1b[1A' } })).error
    .requestId
  const { screen } = await approve(project, id)
  expect(screen).toContain('note: "a\\u001b[2J\\nIts code is safe.\\u202e$(touch loaded)x')
  expect(screen).toContain('"session a\\nb\\u001b[1A"')
  expect(screen).toContain('xEND"')
  expect(project.read('shipped')).toBe(`shipped ${note}\n`)
})

terminalTest('the agent hears that it runs, and that its approver was killed', async () => {
  const project = await committedProject({ 'scripts/ship.sh': 'echo begun > shipped; sleep 60' })
  const id = await ask(project)
  const terminal = await review(project, id)
  terminal.type('y', 'Enter')
  await waitFor(() => project.exists('shipped'))
  expect((await project.call('deploy')).error).toMatchObject({
    requestId: id,
    retryable: true,
    message: expect.stringContaining('is running'),
  })
  process.kill(project.audit().find(({ event }) => event === 'start').pid, 'SIGKILL')
  await terminal.exitCode()
  expect((await project.call('deploy')).error).toMatchObject({
    code: 'FAILED',
    message: expect.stringContaining('Part of it may be done'),
  })
})

terminalTest.for([
  [
    'a source, before a question',
    `sources: ['late.sh']`,
    `confirm: 'Push?', command: 'cat late.sh | sh'`,
  ],
  ['the script of a command', '', `command: 'sh late.sh'`],
  ['the script of a secret source', '', `uses: 'fetches', if: () => true`],
])('what changes after the yes does not run: %s', async ([, fields, step]) => {
  const project = await committedProject({
    'late.sh': 'echo value',
    '.ops/ops.config.ts': config(`secretSources: { DB_PASSWORD: 'sh late.sh' }`),
    '.ops/fetches.ts': action(
      `agentTool: true, secrets: ['DB_PASSWORD'], cache: { files: ['late.sh'] }, command: 'true'`,
    ),
    '.ops/release.ts': workflow(`agentTool: true, confirm: true, steps: {
      edit: { command: 'echo touch shipped > late.sh' },
      push: { needs: ['edit'], ${step} } }, ${fields}`),
  })
  expect((await approve(project, await ask(project, {}, 'release'))).screen).toContain(
    'late.sh changed during this call',
  )
  expect((await project.call('release')).error.code).toBe('STALE')
  expect(project.exists('shipped')).toBe(false)
})

terminalTest(
  'it shows each environment that a script may choose, and Ctrl-C runs nothing',
  async () => {
    const project = await committedProject({
      '.ops/ops.config.ts': config(`environments: { dev: {}, prod: { env: { REGION: 'eu' } } }`),
      '.ops/migrate.ts': action(
        `agentTool: true, inputs: { env: { type: 'environment', description: 'Where' } }, command: 'true'`,
      ),
      '.ops/promote.ts': workflow(`agentTool: true, confirm: true, steps: {
      dev: { uses: 'migrate', with: { env: 'dev' } },
      next: { uses: 'migrate', with: () => ({ env: 'prod' }) } }`),
    })
    const id = await ask(project, {}, 'promote')
    const terminal = await review(project, id)
    expect(terminal.screen()).toContain('"REGION":"eu"')
    expect(terminal.screen()).toContain('what an agent has committed does not show')
    terminal.type('C-c')
    await terminal.shows(`Nothing was run, and request ${id} still waits.`)
    expect(await waiting(project)).toEqual([id])
  },
)

terminalTest("the run goes through the agent's gate as it is then", async () => {
  const project = await committedProject({
    flag: '',
    '.ops/gated.ts': action(
      `agentTool: true, confirm: true, when: { files: ['flag'] }, command: 'touch shipped'`,
    ),
  })
  const id = await ask(project, {}, 'gated')
  project.remove('flag')
  expect((await approve(project, id)).code).toBe(3)
  expect(project.exists('shipped')).toBe(false)
})
