// By Puppeteer, since Playwright cannot drive Firefox ESR, and keeps every tab visible.
import puppeteer from 'puppeteer-core'
import { afterAll, expect, onTestFinished } from 'vitest'
import { ask, committedProject } from '../../api/requests/support.js'
import { findOnPath, testWith } from '../../support/programs.js'
import { action, workflow } from '../../support/project.js'
import { eventually, startPanel, UNTIL_RELEASED } from './page.js'

const executablePath = findOnPath('firefox')
const test = testWith(executablePath, 'Install Firefox: apt-get install firefox-esr.')
/** So that it can call none of its maker's services. */
const extraPrefsFirefox = { 'network.dns.disabled': true }
/** Firefox is slow to start. */
const timeout = 180_000

let launching
afterAll(async () => (await launching)?.close())

async function open(files) {
  launching ??= puppeteer.launch({ browser: 'firefox', executablePath, extraPrefsFirefox })
  const { project, url } = await startPanel(await committedProject(files))
  const page = await (await launching).newPage()
  const faults = []
  page.on('pageerror', (error) => faults.push(error.message))
  onTestFinished(async () => {
    await page.close()
    expect(faults).toEqual([])
  })
  await page.goto(url)
  const read = (expression) => page.evaluate(expression)
  return {
    project,
    page,
    read,
    sees: (text) => eventually(() => read('document.body.innerText')).toContain(text),
    /** The button whose text starts so, once it may act. */
    async click(text, options) {
      await page.waitForSelector('.ops-panel:not([data-held])')
      const path = `//button[not(@disabled)][starts-with(normalize-space(), "${text}")]`
      await page.locator(`xpath/${path}`).click(options)
    },
  }
}

test('takes a form, a question, a request and the history', { timeout }, async () => {
  const { page, project, read, click, sees } = await open({
    '.ops/scale.ts': action(`confirm: true, run: () => [{ 名称: '数据库迁移任务' }],
      inputs: { ratio: { type: 'number', description: 'It', required: true } }`),
  })
  await click('Run Scale')
  await page.waitForSelector('[name=ratio]:focus')
  await page.keyboard.type('1,5\n')
  await sees('ratio must be a number, but got "1,5"')
  await page.click('[name=ratio]', { count: 3 })
  await page.keyboard.type('1.5')
  await click('Run Scale', { count: 2 })
  await page.waitForSelector('dialog[open]')
  await page.keyboard.press('Escape')
  await sees('Declined')
  await click('Run Scale')
  await page.waitForSelector('dialog[open]')
  await click('Approve', { count: 2 })
  await sees('数据库迁移任务')
  expect(project.audit().filter(({ event }) => event === 'start')).toMatchObject([
    { inputs: { ratio: 1.5 } },
  ])

  await ask(project)
  await click('Review')
  await sees('Ship it?')
  await click('Approve and run')
  await sees('The agent gets this result')
  await page.setViewport({ width: 360, height: 700 })
  await click('History')
  await click('SucceededDeploy')
  await sees('approved by panel')
  expect(await read('document.documentElement.scrollWidth')).toBeLessThanOrEqual(360)
})

test(
  'follows runs and requests in a hidden tab, which holds no connection open',
  { timeout },
  async () => {
    const { page, project, read, click, sees } = await open({
      '.ops/slow.ts': workflow(`steps: {
      wait: { command: '${UNTIL_RELEASED}' },
      go: { needs: ['wait'], confirm: 'Go on?', command: 'true' } }`),
    })
    await click('Run Slow')
    await sees('Running')
    await read(`{
    const send = fetch
    window.waits = []
    window.fetch = (url, sent) => (document.hidden && waits.push(JSON.parse(sent.body).wait), send(url, sent))
  }`)
    const front = await page.browser().newPage()
    await front.bringToFront()
    await eventually(() => read('document.hidden')).toBe(true)
    project.write({ released: '' })
    await ask(project)
    await eventually(() => page.title()).toBe('1 requested · 1 waiting for approval · repo · ops')
    await eventually(() => read('waits')).toContain(false)
    expect(await read('waits')).not.toContain(true)

    await page.bringToFront()
    await sees('Go on?')
    await click('Approve')
    await sees('Succeeded')
  },
)
