// One short walk through the page. The other files here are among the slow tests.
import { expect } from 'vitest'
import { ask, committedProject } from '../../api/requests/support.js'
import { action } from '../../support/project.js'
import { openPage, startPanel, test, withBrowser } from './page.js'

withBrowser()

test('takes a form, a question, a request and the history', async () => {
  const project = await committedProject({
    '.ops/scale.ts': action(`confirm: true, run: () => [{ 名称: '数据库迁移任务' }],
      inputs: { ratio: { type: 'number', description: 'It', required: true } }`),
  })
  const { page, button, field, sees, started, dialog } = await openPage(await startPanel(project))
  await button('Run Scale').click()
  await field('ratio').pressSequentially('1,5\n')
  await sees('ratio must be a number, but got "1,5"')
  await field('ratio').fill('1.5')
  await button('Run Scale').dblclick()
  await button('Approve').click({ trial: true })
  await page.keyboard.press('Escape')
  await sees(/^Declined$/)
  await button('Run Scale').click()
  await button('Approve').click()
  expect((await page.getByRole('cell').boundingBox()).height).toBeLessThan(45)
  expect(started()).toEqual([{ ratio: 1.5 }])

  await ask(project)
  await button('Review Deploy note=v1').click()
  await dialog.getByText('Ship it?', { exact: true }).waitFor()
  await button('Approve and run').click()
  await sees('The agent gets this result')
  await button('History').click()
  await page.getByRole('button', { name: /^Succeeded Deploy/ }).click()
  await sees('approved by panel')
})
