import { chromium } from 'playwright-core'
import { onTestFinished } from 'vitest'
import { findOnPath, testWith } from '../support/programs.js'
import { generatedProject } from '../support/project.js'
import { dshIn, hasDsh } from './dsh.js'
import { scriptedModel } from './model.js'

const executablePath = findOnPath('chromium')

export const testInBrowser = testWith(
  hasDsh && executablePath,
  'The Ops tab needs DeepSeek Harness and Chromium.',
)

/** dsh and a browser start side by side, which is slow on a busy machine. */
export const SLOW_START = 180_000

/** `dsh web` in Chromium, on a new conversation in a project of these files. */
export async function openHarness(files, { calls = [], toolset, patch = [], env } = {}) {
  const project = await generatedProject(files)
  const model = await scriptedModel(calls)
  const dsh = dshIn(project, model)
  await dsh.ops(['harness', 'install', ...(toolset ? ['--toolset', toolset] : [])])
  dsh.home.write({ 'test.yml': JSON.stringify(patch) })
  if (toolset) dsh.home.write({ 'dsh/settings.yaml': `agent-presets: { default: ops-${toolset} }` })
  const boot = (port) => dsh.web(['--patch', dsh.home.path('test.yml')], env, port)
  const [web, browser] = await Promise.all([boot(), chromium.launch({ executablePath })])
  onTestFinished(() => browser.close())
  await web.api('workspace.create', { path: project.root })

  const page = await browser.newPage({ locale: 'en-US' })
  page.setDefaultTimeout(60_000)
  const button = (name) => page.getByRole('button', { name, exact: true })
  await page.goto(web.url)
  await button('Continue').click()
  return {
    ...web,
    project,
    model,
    page,
    button,
    restart: () => web.stop().then(() => boot(new URL(web.url).port)),
    /** The ids of the runs that have started. */
    started: () =>
      (project.exists('.ops/.state/audit.jsonl') ? project.audit() : [])
        .filter(({ event }) => event === 'start')
        .map(({ actionId }) => actionId),
    async type(line) {
      const input = page.locator('[data-composer-seat] textarea:not([disabled], [readonly])')
      await input.fill(line)
      await input.press('Enter')
    },
    async chooseRun() {
      await page.getByRole('radio', { name: 'Run' }).click()
      await button('Submit').click()
    },
    /** As a hand does it: the page has time to change between the clicks. */
    async doubleClick(target) {
      await target.hover()
      for (const clickCount of [1, 2]) {
        await page.mouse.down({ clickCount })
        await page.mouse.up({ clickCount })
        await page.waitForTimeout(350)
      }
    },
  }
}
