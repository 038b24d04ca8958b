import { expect } from 'vitest'
import { OLDEST, timeOf, writeAuditLog } from '../../../scripts/bench/audit-log.js'
import { createProject } from '../../support/project.js'
import { expectAccessible, openPage, startPanel, test, withBrowser } from './page.js'

const RUNS = 1_000_000
const timeout = 900_000

withBrowser()

test('pages through a million runs, and finds the oldest by each filter', { timeout }, async () => {
  const project = createProject({ '.ops/.keep': '' })
  writeAuditLog(project.root, 2 * RUNS)
  const { page, button, field, sees } = await openPage(await startPanel(project))
  const rows = () =>
    expect.poll(() => page.locator('.past .subject').allTextContents(), { timeout })
  page.setDefaultTimeout(timeout)
  await button('History').click()
  await sees(/of 1,000,000/)
  for (let number = 2; number <= 22; number++) await button('Older runs').click()
  await sees('Page 22')
  await button('Older runs').click({ trial: true })
  await page.locator('.past .line').first().click()
  // A page of 50 rows holds 125 runs, with their steps.
  const time = timeOf(RUNS - 4 - 21 * 125).slice(0, 19)
  await sees(time.replace(/[-:]/g, '').replace('T', '-'))

  for (const [name, value] of Object.entries({ Status: 'failed', Caller: OLDEST.caller })) {
    await field(name).selectOption(value)
    await rows().toEqual([OLDEST.actionId])
    await field(name).selectOption('')
  }
  await field('Time').selectOption('Last hour')
  await sees('No run matches.')
  await field('Time').selectOption('Between…')
  const first = new Date(timeOf(0))
  const local = new Date(first - first.getTimezoneOffset() * 60_000)
  await field('To').fill(local.toISOString().slice(0, 16))
  await rows().toHaveLength(24)
  await expectAccessible(page)
})
