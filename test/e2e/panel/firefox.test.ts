// A stock Firefox, driven by WebDriver BiDi. Unlike Playwright's Chromium, it really hides a tab.
import { firefox } from 'playwright-core'
import { afterAll, expect } from 'vitest'
import { ask, committedProject } from '../../api/requests/support.js'
import { findOnPath, testWith } from '../../support/programs.js'
import { workflow } from '../../support/project.js'
import { eventually, openPage, startPanel, UNTIL_RELEASED } from './page.js'
import { takeTour, TOUR_FILES } from './tour.js'

const executablePath = findOnPath('firefox')
const test = testWith(executablePath, 'Install Firefox: apt-get install firefox-esr.')
/** So that it can call none of its maker's services. */
const firefoxUserPrefs = { 'network.dns.disabled': true }

let launching
afterAll(async () => (await launching)?.close())

async function open(files) {
  launching ??= firefox.launch({ channel: 'moz-firefox', executablePath, firefoxUserPrefs })
  const panel = await startPanel(await committedProject(files))
  return openPage(panel, { browser: await launching })
}

test('takes a form, a question, a request and the history', async () => {
  await takeTour(await open(TOUR_FILES))
})

test('follows runs and requests in a hidden tab, which answers nothing and holds no connection', async () => {
  const { page, project, button, sees, dialog } = await open({
    '.ops/slow.ts': workflow(`steps: {
      wait: { command: '${UNTIL_RELEASED}' }, go: { needs: ['wait'], confirm: 'Go on?', command: 'true' } }`),
  })
  await button('Run Slow').click()
  await sees(/^Running$/)
  await page.evaluate(`{
    const send = fetch
    window.waits = []
    window.fetch = (url, sent) => (document.hidden && waits.push(JSON.parse(sent.body).wait), send(url, sent))
    window.front = open('about:blank')
  }`)
  await eventually(() => page.evaluate('document.hidden')).toBe(true)
  project.write({ released: '' })
  await ask(project)
  await eventually(() => page.title()).toBe('1 requested · 1 waiting for approval · repo · ops')
  await eventually(() => page.evaluate('waits')).toContain(false)
  expect(await page.evaluate('waits')).not.toContain(true)

  await page.evaluate('front.close()')
  await dialog.getByText('Go on?').waitFor()
  await button('Approve').click()
  await sees(/^Succeeded$/)
})
