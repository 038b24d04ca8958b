import { expect } from 'vitest'
import { action, config } from '../support/project.js'
import { openHarness, SLOW_START, testInBrowser as test } from './browser.js'

test(
  'the Ops tab runs an agent tool at a click, anything else once Harness has asked, and each once',
  async () => {
    const { page, project, button, type, chooseRun, doubleClick, started } = await openHarness(
      {
        '.ops/greet.ts': action(`agentTool: true, effect: 'read', command: 'echo hello there',`),
        '.ops/private.ts': action(`command: 'touch private; echo only for people',`),
        '.ops/ops.config.ts': config(
          `toolsets: { welcome: { description: 'Say hello.', actions: ['greet'] } }`,
        ),
      },
      // The hardest case: only a preset has the tools.
      { toolset: 'welcome' },
    )
    await type('Hi')
    await page.getByRole('tab', { name: 'Ops' }).click()

    await doubleClick(button('Run Greet'))
    await page.getByText('hello there').first().waitFor()

    await doubleClick(button('Run Private'))
    await page.getByText('Did you ask for it?').waitFor()
    expect(project.exists('private')).toBe(false)
    await chooseRun()
    await page.getByText('only for people').first().waitFor()
    expect(project.audit().at(-1)).toMatchObject({
      caller: 'panel',
      approvedBy: 'harness',
      sessionId: expect.stringMatching(/^session-/),
    })

    await button('History').click()
    await doubleClick(button('Run again').last())
    await expect.poll(started, { timeout: 30_000 }).toHaveLength(3)
    await page.getByText('hello there').first().waitFor()
    expect(started()).toEqual(['greet', 'private', 'greet'])
    expect(await page.locator('[data-question-key]').count()).toBe(0)
  },
  SLOW_START,
)
