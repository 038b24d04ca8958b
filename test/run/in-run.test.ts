import { createHash } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test, vi } from 'vitest'
import { openOps } from '../../tools/index.js'
import { action, createProject, workflow } from '../support/project.js'

const FS = "import { writeFileSync } from 'node:fs'; import { execSync } from 'node:child_process';"
const asking = (body, fields = '') =>
  action(
    `confirm: { inRun: true }, ${fields} async run({ $, confirm, runAction, secrets }) { ${body} }`,
    FS,
  )
const PLAN_AND_APPLY = `
  const plan = await $\`touch planned; echo "+ one"\`
  await confirm({ question: 'Apply?', details: plan })
  await $\`touch applied\``
const sha256 = (text) => createHash('sha256').update(text).digest('hex')

/** `answer` is a value, or a function of the request and the project. */
async function call(files, answer, { inputs, signal } = {}) {
  const project = createProject(typeof files === 'string' ? { '.ops/it.ts': files } : files)
  const asked = []
  const approve = (request) => (
    asked.push(request),
    typeof answer === 'function' ? answer(request, project) : answer
  )
  const ops = openOps({
    root: project.root,
    caller: 'cli',
    approve: answer === null ? undefined : approve,
  })
  const result = await ops.invoke('it', inputs, { signal })
  const last = (id = 'it') => project.audit().findLast(({ actionId }) => actionId === id)
  return { ...result, code: result.error?.code ?? 'ok', project, asked, last }
}

test('asks once, between the plan and its use, and records what was seen', async () => {
  const script = asking(PLAN_AND_APPLY, "effect: 'destructive',")
  const { code, asked, project, last, logs } = await call(
    script,
    (_, { exists }) => exists('planned') && !exists('applied'),
  )
  expect([code, project.exists('applied')]).toEqual(['ok', true])
  expect(asked).toMatchObject([
    { question: 'It (it), effect: destructive\nApply?', details: '+ one\n' },
  ])
  expect(last()).toMatchObject({
    approvedBy: 'program',
    answers: [{ question: 'Apply?', detailsHash: sha256('+ one\n'), approvedBy: 'program' }],
  })
  expect(logs).toContain('+ one\nops: Apply? Approved by program.')
})

test('details are masked and whole, and control characters are spelled out', async () => {
  vi.stubEnv('DB_PASSWORD', 'kilo-12345678')
  const details =
    "`${secrets.DB_PASSWORD}\\r\\n\\x1b[2J\\u202ea\\rb\\tc\\n` + 'line\\n'.repeat(300_000)"
  const { asked, last } = await call(
    asking(
      `await confirm({ question: 'a\\nb', details: ${details} })`,
      "secrets: ['DB_PASSWORD'],",
    ),
    true,
  )
  const shown = `***\n\\u001b[2J\\u202ea\\rb\tc\n${'line\n'.repeat(300_000)}`
  expect(sha256(asked[0].details)).toBe(sha256(shown))
  expect(last().answers).toMatchObject([{ question: 'a\\nb', detailsHash: sha256(shown) }])
})

const CAUGHT = "await confirm().catch((error) => writeFileSync('caught', error.code));"
test.each([
  ['a command', 'await $`touch applied`'],
  ['a command that cannot wait', 'try { $.sync`touch applied` } catch {}'],
  ["Node's own way", "try { execSync('touch applied') } catch {}"],
  ['another action', "await runAction('other')"],
  ['later work', "await new Promise((go) => setTimeout(go, 500)); writeFileSync('applied', '')"],
  ['a second question', 'await confirm().catch(() => {}); await $`touch applied`'],
  ['an exit with 0', 'process.exit(0)'],
  ['an endless loop', 'for (;;);'],
])('a no that is caught ends the run, despite %s', async (_, next) => {
  const { code, project, asked, last } = await call(
    {
      '.ops/it.ts': asking(CAUGHT + next, "calls: ['other'], retry: { maxAttempts: 2 },"),
      '.ops/other.ts': action("command: 'touch applied'"),
    },
    false,
  )
  expect([code, asked.length, project.read('caught')]).toEqual(['DENIED', 1, 'DENIED'])
  expect(project.exists('applied')).toBe(false)
  expect(last()).toMatchObject({ approvedBy: null, answers: [{ approvedBy: null }] })
})

test.each([
  [true, 'ok'],
  [false, 'DENIED'],
])('without an await, commands wait for the answer %s', async (answer, expected) => {
  const body = `void confirm().catch(() => {})
    await Promise.all([$\`cat; echo a\`.pipe\`cat > piped\`, runAction('other')])`
  const { code, project } = await call(
    {
      '.ops/it.ts': asking(body, "calls: ['other'],"),
      '.ops/other.ts': action("command: 'touch called'"),
    },
    async (_, { exists }) => (await sleep(700), !exists('piped') && !exists('called') && answer),
  )
  expect([code, project.exists('piped'), project.exists('called')]).toEqual([
    expected,
    answer,
    answer,
  ])
})

test.each([
  ['returns', 'void confirm().catch(() => {})', 'DENIED', 'was not approved'],
  [
    'exits',
    'void confirm(); setTimeout(() => process.exit(0), 100)',
    'FAILED',
    'question was open',
  ],
  ['uses $.sync', 'void confirm(); $.sync`touch applied`', 'DENIED', 'Put await before confirm()'],
])('a script that %s with its question open does not succeed', async (_, body, expected, words) => {
  const { error, project } = await call(asking(body), () => sleep(1000, false))
  expect(error).toMatchObject({ code: expected, message: expect.stringContaining(words) })
  expect(project.exists('applied')).toBe(false)
})

test.each([
  ['{ details: Promise.resolve("x") }', 'FAILED', '"details" that is not text'],
  ['{ detail: "x" }', 'FAILED', 'unknown field "detail"'],
  ['false', 'FAILED', 'no question'],
  ['{ details: "x".repeat(6e6) }', 'LIMIT_EXCEEDED', 'over 5 MB'],
])('confirm(%s) asks no one, and ends the run', async (given, expected, words) => {
  const script = asking(`await confirm(${given}).catch(() => {}); await $\`touch applied\``)
  const { error, asked, project } = await call(script, true)
  expect(error).toMatchObject({ code: expected, message: expect.stringContaining(words) })
  expect([asked, project.exists('applied')]).toEqual([[], false])
})

test('confirm() without the field ends the run', async () => {
  const { error, asked } = await call(
    action('run: ({ confirm }) => confirm().catch(() => {})'),
    true,
  )
  expect([error.code, asked]).toEqual(['DENIED', []])
  expect(error.message).toContain('Set confirm: { inRun: true } in .ops/it.ts')
})

test('with no one to ask nothing starts, not even an earlier step', async () => {
  const files = {
    '.ops/it.ts': workflow(
      "steps: { a: { command: 'touch a' }, b: { uses: 'ship', needs: ['a'] } }",
    ),
    '.ops/ship.ts': asking(PLAN_AND_APPLY),
  }
  const { code, project, last } = await call(files, null)
  expect([code, last().event]).toEqual(['CONFIRMATION_REQUIRED', 'refused'])
  expect((await project.run('it', [], { input: 'y\n' })).error.code).toBe('CONFIRMATION_REQUIRED')
  expect((await project.run('ship', ['--yes'], { env: { OPS_SESSION: 's' } })).code).toBe(3)
  expect([project.exists('a'), project.exists('planned')]).toEqual([false, false])

  const { code: status, stderr } = await project.ops(['run', 'it', '--yes'])
  expect([status, last('ship').approvedBy]).toEqual([0, '--yes'])
  expect(stderr).toContain('│ + one\nShip (ship), effect: write\nApply?\nApproved by --yes.')
})

test('with "when", other inputs need no one, and confirm() returns at once', async () => {
  const script = asking(PLAN_AND_APPLY, "inputs: { to: { type: 'string', description: 'Where' } },")
  const files = script.replace('inRun: true', "inRun: true, when: { to: ['prod'] }")
  const dev = await call(files, null, { inputs: { to: 'dev' } })
  expect([dev.code, dev.logs.includes('without asking')]).toEqual(['ok', false])
  expect((await call(files, null, { inputs: { to: 'prod' } })).code).toBe('CONFIRMATION_REQUIRED')
})

test('it replaces only its own question, and a run that never asks says so', async () => {
  const { code, asked, logs, last } = await call(
    {
      '.ops/it.ts': asking('', "needs: ['wipe'],"),
      '.ops/wipe.ts': action("effect: 'destructive', command: 'true'"),
    },
    true,
  )
  expect([code, asked.length, last().answers]).toEqual(['ok', 1, undefined])
  expect(asked[0].question).toContain('It runs wipe')
  expect(logs).toContain('it ended without asking its question')
})

test('waiting counts towards no timeout around it, and the time after it does', async () => {
  const files = {
    '.ops/it.ts': workflow("timeout: 5000, steps: { a: { uses: 'outer' } }"),
    '.ops/outer.ts': action("timeout: 4500, calls: ['ship'], run: (c) => c.runAction('ship')"),
    '.ops/ship.ts': asking('await confirm(); await $`touch applied; sleep 60`', 'timeout: 3000,'),
  }
  const { error, project } = await call(files, () => sleep(5500, true))
  expect(project.exists('applied')).toBe(true)
  expect(error.message).toContain('timeout')
})

test('a cancel withdraws the question, and the script cannot go on', async () => {
  const stop = new AbortController()
  const withdrawn = ({ signal }) =>
    new Promise((resolve) => (signal.addEventListener('abort', () => resolve(true)), stop.abort()))
  const script = asking(`${CAUGHT} await $\`touch applied\``)
  const { code, project, last } = await call(script, withdrawn, { signal: stop.signal })
  expect([code, project.exists('applied'), last().approvedBy]).toEqual(['CANCELLED', false, null])
})

const STEPS = (confirm) =>
  workflow(`steps: {
    plan: { run: () => ({ eu: '+ eu', us: '' }) },
    apply: { needs: ['plan'], matrix: { region: ['eu', 'us'] }, continueOnError: true,
      command: 'touch $MATRIX_REGION', confirm: ${confirm} },
  }`)

test("a step's function asks with what earlier steps gave, or not at all", async () => {
  const script = STEPS(`({ steps, matrix }) => steps.plan.data[matrix.region] !== '' &&
    { question: 'Apply ' + matrix.region + '?', details: steps.plan.data[matrix.region] }`)
  const { code, asked, project } = await call(script, false)
  expect([code, project.exists('eu'), project.exists('us')]).toEqual(['DENIED', false, true])
  expect(asked).toMatchObject([{ details: '+ eu', question: expect.stringMatching(/Apply eu\?$/) }])
  expect(project.audit().find(({ event }) => event === 'refused').answers).toMatchObject([
    { detailsHash: sha256('+ eu'), approvedBy: null },
  ])
  expect((await call(script, true)).project.exists('eu')).toBe(true)
})

test("a step's function that gives nothing does not let the step run", async () => {
  const { project } = await call(STEPS('() => {}'), true)
  expect([project.exists('eu'), project.exists('us')]).toEqual([false, false])
})

test("an inline step asks by its workflow's field", async () => {
  const script = workflow(
    "confirm: { inRun: true }, steps: { a: { run: (c) => c.confirm('Sure?') } }",
  )
  const { code, asked, logs } = await call(script, true)
  expect([code, asked.length, logs.includes('without asking')]).toEqual(['ok', 1, false])
})

test.each([
  [action("confirm: { inRun: true }, command: 'true'"), 2, '"inRun" needs a "run"'],
  [workflow("confirm: { inRun: true }, steps: { a: { command: 'true' } }"), 2, 'needs a step with'],
  [asking('', "service: { ready: { log: 'up' } },"), 2, 'does not go with "service"'],
  [action('confirm: { inRun: true }, run: () => 1'), 0, 'warning: nothing here calls confirm()'],
  [
    workflow("steps: { a: { uses: 'open', confirm: () => true } }"),
    0,
    'Set internal: true in .ops/open.ts',
  ],
  [
    workflow(
      `agentTool: true, steps: { b: { uses: 'asks', confirm: true }, c: { command: 'true', confirm: true } }`,
    ),
    0,
    /^$/,
  ],
  [workflow("steps: { a: { uses: 'hidden', confirm: true } }"), 0, /^$/],
])('ops gen judges the script %#', async (script, status, words) => {
  const { code, stderr } = await createProject({
    '.ops/it.ts': script,
    '.ops/open.ts': action("agentTool: true, command: 'true'"),
    '.ops/hidden.ts': action("agentTool: true, internal: true, command: 'true'"),
    '.ops/asks.ts': asking('await confirm()', 'agentTool: true,'),
  }).ops(['gen'])
  expect(stderr).toMatch(words)
  expect(code).toBe(status)
})

test('the catalog says when it asks, and ops diff marks a question that moves into code', async () => {
  const steps = (confirm) => workflow(`steps: { a: { command: 'true', confirm: ${confirm} } }`)
  const project = createProject({
    '.ops/it.ts': action('confirm: true, agentTool: true, run: () => 1'),
    '.ops/flow.ts': steps('true'),
  })
  await project.ops(['gen'])
  project.git('init', '-qb', 'main')
  project.git('add', '.')
  project.git('commit', '-qm', 'Start')
  project.write({
    '.ops/it.ts': asking('', 'agentTool: true,'),
    '.ops/flow.ts': steps('() => false'),
  })
  await project.ops(['gen'])
  expect(project.read('.ops/generated/tools/it.json')).toContain('approval: during the run.')
  const { stdout } = await project.ops(['diff'])
  expect(stdout).toContain('confirm: true → {"inRun":true}  WIDENED')
  expect(stdout).toContain('steps.a.confirm: true → "computed"  WIDENED')
})
