// Typing through an input method, as Chromium hears it from the system.
import { expect } from 'vitest'
import { ask, committedProject, waiting } from '../../api/requests/support.js'
import { action } from '../../support/project.js'
import { eventually, openPage, startPanel, test, withBrowser } from './page.js'

withBrowser()

test('searches, runs and denies with the chosen characters, and never with what is half composed', async () => {
  const project = await committedProject({
    '.ops/greet.ts': action(`name: '问候', command: 'true',
      inputs: { who: { type: 'string', description: 'Whom', required: true } }`),
    '.ops/tick.ts': action("command: 'true'"),
  })
  const requestId = await ask(project)
  const { page, button, field, started, call, entry, dialog } = await openPage(
    await startPanel(project),
  )
  const system = await page.context().newCDPSession(page)
  const compose = (text) =>
    system.send('Input.imeSetComposition', {
      text,
      selectionStart: text.length,
      selectionEnd: text.length,
    })
  const choose = async (text) => {
    const enter = { key: 'Enter', code: 'Enter', windowsVirtualKeyCode: 229, text: '\r' }
    await system.send('Input.dispatchKeyEvent', { type: 'keyDown', ...enter })
    await system.send('Input.insertText', { text })
  }
  const entries = () => page.getByRole('heading', { level: 3 }).allTextContents()

  await button('Run 问候').waitFor()
  await page.getByRole('searchbox').focus()
  await compose('wenhou')
  expect(await entries()).toHaveLength(3)
  await choose('问候')
  await eventually(entries).toEqual(['问候'])

  await page.getByRole('searchbox').clear()
  await button('Run 问候').click()
  await compose('shi')
  // The page is drawn again in the middle of the word.
  await call('run', { id: 'tick', values: {} })
  await entry('Tick').sees('Succeeded')
  await compose('shijie')
  await choose('世界')
  expect(await field('who').inputValue()).toBe('世界')
  await page.keyboard.press('Enter')
  await entry('问候').sees('Succeeded')
  expect(started('greet')).toEqual([{ who: '世界' }])

  await button('Review Deploy note=v1').click()
  await field('Reason, for the agent').focus()
  await compose('buxing')
  await choose('不行')
  expect(await waiting(project)).toEqual([requestId])
  await page.keyboard.press('Enter')
  await dialog.waitFor({ state: 'detached' })
  expect((await project.call('deploy')).error.message).toContain('不行')
})
