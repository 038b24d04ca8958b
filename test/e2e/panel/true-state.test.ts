// The page shows the real state.
import { expect } from 'vitest'
import { createHistory } from '../../state/audit/history.js'
import { action, config, createProject, workflow } from '../../support/project.js'
import {
  eventually,
  expectAccessible,
  openPage,
  sharedPanel,
  startPanel,
  test,
  UNTIL_RELEASED,
  withBrowser,
} from './page.js'

const editable = (more) =>
  action(`inputs: { who: { type: 'string', description: 'Whom', default: 'all' } },
    command: 'echo "hello $INPUT_WHO"', ${more}`)

withBrowser()
const open = sharedPanel({
  '.ops/flaky.ts': action(`service: { ready: { log: 'up' } },
    command: 'echo up; until [ -e crash ]; do sleep 0.05; done; echo out of memory >&2; exit 3'`),
  '.ops/ship.ts': action("command: 'true'"),
  '.ops/inner.ts': workflow("steps: { push: { uses: 'ship', confirm: 'Push it?' } }"),
  '.ops/release.ts': workflow(
    "steps: { build: { command: 'true' }, out: { uses: 'inner', needs: ['build'] } }",
  ),
  '.ops/helped.ts': action('command: COMMAND', "import { COMMAND } from '../lib/helper.js'"),
  'lib/helper.ts': "export const OTHER = 'true'",
  '.ops/edit.ts': editable(''),
  '.ops/ops.config.ts': config('environments: { dev: {} }'),
  '.ops/staged.ts': action(
    "inputs: { env: { type: 'environment', description: 'Where', required: true } }, command: 'true'",
  ),
  '.ops/login.ts':
    action(`env: { DB_PASSWORD: 'in-the-script', REGION: 'eu' }, secrets: ['API_KEY?'],
    inputs: { password: { type: 'string', description: 'It', required: true } }, command: 'true'`),
})

test('calls a run unknown once the server is killed, and the next server calls it never ended', async () => {
  const project = createProject({
    '.ops/slow.ts': workflow(`steps: { wait: { command: 'echo begun; ${UNTIL_RELEASED}' } }`),
  })
  const { page, button, sees, server, url } = await openPage(await startPanel(project))
  await button('Run Slow').click()
  await sees('[wait] begun')
  server.child.kill('SIGKILL')
  await sees(/^Unknown$/)
  const next = await startPanel(project, { args: [`--port=${new URL(url).port}`] })
  await sees('from an earlier start')
  expect(await page.locator('body').innerText()).not.toMatch(/running/i)
  expect(await button('Stop').count()).toBe(0)

  await page.goto(next.url)
  await button('History').click()
  await page.locator('.past').getByText('Never ended').waitFor()
})

test('shows a service that has crashed, with its log, until it is dismissed', async () => {
  const { page, project, button, sees } = await open()
  await button('Run Flaky').click()
  await sees('It became ready.')
  await button('Run Flaky').click()
  await sees('It was running already')
  project.write({ crash: '' })
  await sees(/^Crashed$/)
  await page.reload()
  await page.locator('.service .log', { hasText: 'out of memory' }).waitFor()
  await page.locator('.service .problem', { hasText: /\b3\b/ }).waitFor()
  await expectAccessible(page)
  await button('Dismiss flaky').click()
  await page.locator('.service').waitFor({ state: 'detached' })
})

test('shows which step of which workflow waits, and a no or a closed question as declined', async () => {
  const { page, button, dialog, entry, started } = await open()
  const { element, sees } = entry('Release')
  for (const decline of [
    () => button('Cancel').click(),
    () => dialog.evaluate((it) => it.close()),
  ]) {
    await button('Run Release').click()
    await dialog.getByText('The workflow Release waits at its step out › push.').waitFor()
    await sees(/^Waiting for approval$/)
    expect(
      await element.locator('.step-waiting-for-approval .step-name').allTextContents(),
    ).toEqual(['out', 'push'])
    await button('Later').click()
    await element.getByRole('button', { name: /^build succeeded/ }).click()
    await button('Answer').click()
    await dialog.waitFor()
    await decline()
    await sees('The answer was no at the step out › push')
    expect(await element.locator('.run .status').first().textContent()).toBe('Declined')
    expect(await element.locator('.step-declined').count()).toBe(2)
    expect(await page.locator('body').innerText()).not.toMatch(/failed|Do not try/i)
  }
  expect(started('ship')).toEqual([])
  await button('History').click()
  await page
    .getByRole('button', { name: /^Declined Release/ })
    .first()
    .click()
  await page.locator('.past').getByText('The answer was no').waitFor()
})

test('drops the diagnostic when a helper outside .ops/ is mended', async () => {
  const { page, project, button, sees } = await open()
  await sees(/export named 'COMMAND'/)
  project.write({ 'lib/helper.ts': "export { COMMAND } from './missing.js'" })
  await sees(/cannot find the module "missing/)
  project.write({ 'lib/missing.ts': "export const COMMAND = 'true'" })
  await button('Run Helped').waitFor()
  expect(await page.getByText('does not load').count()).toBe(0)
})

test('keeps a form and a result while their script or the config is broken, mended and moved', async () => {
  const { project, entry, button: pageButton } = await open()
  const { button, field, sees } = entry('Edit')
  await button('Options').click()
  await field('who').fill('you')
  await button('Run Edit').click()
  await sees('Succeeded')
  await field('who').fill('half typed')

  project.write({ '.ops/edit.ts': editable('oops(') })
  await sees('syntax error')
  expect(await field('who').evaluate((it) => it.matches(':focus'))).toBe(true)
  expect(await button('Run Edit').isDisabled()).toBe(true)
  await sees('hello you')

  project.write({ '.ops/edit.ts': editable("category: 'Moved'") })
  await pageButton('Moved').waitFor()
  expect(await field('who').inputValue()).toBe('half typed')
  await sees('hello you')

  const staged = entry('Staged')
  await staged.button('Inputs').click()
  project.write({ '.ops/ops.config.ts': config('oops(') })
  await staged.sees(/ops\.config\.ts.*syntax error/)
  await staged.field('env').waitFor()
  expect(await button('Run Edit').isDisabled()).toBe(true)
  project.write({ '.ops/ops.config.ts': config('environments: { dev: {} }') })
  await button('Run Edit').click({ trial: true })
})

test('masks a password in the heading, the command, the definition and all that a page is sent', async () => {
  const { entry, call } = await open()
  const { button, field, sees, element } = entry('Login')
  await button('Run Login').click()
  await field('password').fill('hunter2')
  await button('Run Login').click()
  await sees('password=***')
  const hidden = await field('password').evaluate((it) => getComputedStyle(it).webkitTextSecurity)
  expect(hidden).toBe('disc')
  await sees('.ops/ops run login --password=<password>')
  await button('Definition').click()
  await sees('DB_PASSWORD: ***')
  expect(await element.innerText()).toMatch(/REGION: eu/)
  expect(await element.innerText()).toMatch(/API_KEY/)
  const sent = [await call('changes', { revision: 0 }), await call('definition', { id: 'login' })]
  expect(JSON.stringify(sent)).not.toMatch(/hunter2|in-the-script/)
})

test("gives the median of ops audit stats, whatever the page's runs", async () => {
  const history = createHistory({ '.ops/build.ts': action("command: 'true'") })
  for (let run = 1; run <= 60; run++) history.ran({}, { durationMs: run * 10 })
  history.ran({}, { ok: false, errorCode: 'CANCELLED', durationMs: 90_000 })
  history.ran({ actionId: 'other' }, { durationMs: 1 })
  const [stats] = JSON.parse((await history.ops(['audit', 'stats', '--json'])).stdout)
  const { page, button, field } = await openPage(await startPanel(history))
  await button('History').click()
  await field('Action').selectOption('build')
  await eventually(() => page.locator('.chart dd').allTextContents()).toEqual([
    `${stats.medianMs} ms`,
    `${stats.p95Ms} ms`,
    '60 of 60',
  ])
})
