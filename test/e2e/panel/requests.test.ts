// A person answers an agent's request.
import { expect } from 'vitest'
import { ask, committedProject, SHIP, waiting } from '../../api/requests/support.js'
import { action, config } from '../../support/project.js'
import { eventually, expectAccessible, openPage, startPanel, test, withBrowser } from './page.js'

const MARKUP = '<img src=x onerror=alert(1)>'
const REVIEW = 'Review Deploy note=v1'

withBrowser()

async function opened(project, env) {
  return openPage(await startPanel(project, { env }))
}

test('shows the whole diff, runs with the credentials of the panel, and gives the agent the result', async () => {
  const project = await committedProject()
  const { page, button, dialog, entry } = await opened(project, { DEPLOY_TOKEN: 'of-the-person' })
  await button('History').click()
  const added = Array.from({ length: 400 }, (_, at) => `# line ${at}\n`).join('')
  project.write({ 'scripts/ship.sh': `${SHIP}${added}` })
  const inputs = { note: `${MARKUP}\nIts code is the same.` }
  const requestId = await ask(project, inputs)
  await eventually(() => page.title()).toBe('1 requested · repo · ops')
  await button('Deploy requested').click()
  await dialog.getByText(/^Its code DIFFERS .* scripts\/ship.sh$/).waitFor()
  expect(await dialog.locator('.diff .added').count()).toBe(400)
  expect(await dialog.locator('.question').allTextContents()).not.toContain('Its code is the same.')
  expect(await page.locator('img').count()).toBe(0)
  const details = await dialog.locator('.diff').textContent()
  await expectAccessible(page)
  for (const part of [dialog.getByText('Ship it?', { exact: true }), button('Approve and run')]) {
    expect((await part.boundingBox()).y).toBeLessThan(page.viewportSize().height)
  }

  await page.keyboard.press('Escape')
  expect(await waiting(project)).toEqual([requestId])
  await button('Deploy requested').click()
  await button('Approve and run').dblclick()
  await entry('Deploy').sees('The agent gets this result')
  await entry('Deploy').sees('done with ***')
  expect(project.read('shipped')).toBe(`shipped ${inputs.note}\n`)
  expect(project.read(`.ops/.state/data/${requestId}.shown.txt`)).toContain(details)
  expect(project.audit().at(-1)).toMatchObject({ requestId, caller: 'agent', approvedBy: 'panel' })
  expect(await project.call('deploy', inputs)).toMatchObject({ ok: true, data: 'done with ***\n' })
})

test("shows the plan that the run makes, fetches its environment's secret, and names it in the history", async () => {
  const project = await committedProject({
    '.ops/ops.config.ts': config(`environments: { dev: {},
      prod: { confirm: true, secretSources: { DB_PASSWORD: ['cat', '../password'] } } }`),
    '../password': 'in-the-vault',
    '.ops/migrate.ts': action(`agentTool: true, confirm: { inRun: true }, secrets: ['DB_PASSWORD'],
      inputs: { env: { type: 'environment', description: 'Where', default: 'dev' } },
      async run({ confirm }) {
        await confirm({ question: 'Apply it?', details: '+ add\\n'.repeat(6000) + 'as ' + process.env.DB_PASSWORD })
        return 'migrated'
      }`),
  })
  const requestId = await ask(project, { env: 'prod' }, 'migrate')
  const { page, button, dialog, sees, field } = await opened(project)
  await button('History').click()
  await button('Run again').click()
  await sees('The agent gets a result only if you approve that.')
  await button('Cancel').click()
  await button('Migrate requested').click()
  await button('Approve and run').click()
  await sees('Details (6001 lines):')
  expect(await dialog.locator('.diff').textContent()).toBe(`${'+ add\n'.repeat(6000)}as ***`)
  await button('Approve').click()
  await sees(/^migrated$/)

  await button('Options').last().click()
  expect(await field('env').locator('option').allTextContents()).toEqual(['dev', 'prod'])
  await button('History').click()
  await page.getByRole('button', { name: /^Succeeded Migrate prod/ }).click()
  await sees(`in the environment prod · request ${requestId} · approved by panel`)
  await expectAccessible(page)
})

test('tells the agent the reason of a denial, and a second tab that it was answered', async () => {
  const project = await committedProject()
  await ask(project)
  const first = await opened(project)
  const second = await openPage(first)
  for (const { button } of [second, first]) await button(REVIEW).click()
  await first.field('Reason, for the agent').pressSequentially('Not on a Friday\n')
  await first.button(REVIEW).waitFor({ state: 'detached' })
  await second.sees('This request no longer waits')
  expect(await second.button('Approve and run').isDisabled()).toBe(true)
  expect((await project.call('deploy')).error).toMatchObject({
    code: 'DENIED',
    message: expect.stringContaining('Not on a Friday'),
  })
  expect(project.exists('shipped')).toBe(false)

  await first.button('History').click()
  for (const name of [/^Denied Deploy/, /^Requested Deploy/]) {
    await first.page.getByRole('button', { name }).click()
  }
  await first.sees('It no longer waits.')
  await first.sees('was not run. Their reason: Not on a Friday')
  expect(await first.page.locator('main').innerText()).not.toMatch(/Do not try|ask a person/)
})

test('runs nothing that changed while it was read, and once for two people', async () => {
  const project = await committedProject()
  await ask(project)
  const { button, dialog, sees, call } = await opened(project)
  await button(REVIEW).click()
  await sees('is the same as in HEAD')
  project.git('commit', '-q', '--allow-empty', '-m', 'Another base')
  await button('Approve and run').click()
  await dialog.getByText('no longer as it was shown').waitFor()
  project.write({ 'scripts/ship.sh': `${SHIP}# edited` })
  await sees('This request no longer waits')
  expect(await button('Approve and run').isDisabled()).toBe(true)
  expect(project.exists('shipped')).toBe(false)

  const requestId = await ask(project)
  const { hash } = await call('reviewRequest', { requestId })
  const answers = await Promise.all([1, 2].map(() => call('approveRequest', { requestId, hash })))
  expect(answers.flatMap(({ message }) => message ?? [])).toEqual([
    expect.stringContaining('runs only once'),
  ])
  await eventually(async () => (await call('changes', { revision: 0 })).runs).toMatchObject([
    { result: { ok: true } },
  ])
  expect(project.read('shipped')).toBe('shipped v1\n')
})

test("answers nothing in a panel that was started in an agent's shell", async () => {
  const project = await committedProject()
  const requestId = await ask(project)
  const { button, dialog, call } = await opened(project, { OPS_SESSION: 'chat' })
  await button(REVIEW).click()
  await dialog.getByText("OPS_SESSION shows that this is an agent's shell").waitFor()
  for (const name of ['Approve and run', 'Deny']) expect(await button(name).isDisabled()).toBe(true)
  const { hash } = await call('reviewRequest', { requestId })
  expect((await call('approveRequest', { requestId, hash })).message).toMatch(/nothing approves/)
  expect((await call('denyRequest', { requestId })).message).toMatch(/nothing denies/)
  expect(await waiting(project)).toEqual([requestId])
})
