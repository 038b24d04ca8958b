import { expect } from 'vitest'
import { action, waitFor } from '../support/project.js'
import { openHarness, SLOW_START, testInBrowser as test } from './browser.js'
import { DEPLOY, PLAN } from './deploy.js'

const WHO = `inputs: { who: { type: 'string', description: 'Whom', required: true } },`
const HELD = 'echo $$ > p; mv p pid; until [ -e go ]; do sleep 0.1; done; echo finished'

test(
  '/ops shows its whole reply as the first message, and outlives a reload',
  async () => {
    const { page, project, button, type, started, restart } = await openHarness({
      '.ops/greet.ts': action(
        `agentTool: true, ${WHO} command: ${JSON.stringify(`printf '10%%\\r\\033[32mhello %s\\033[0m\\n' "$INPUT_WHO"; seq 9000; echo ${'word '.repeat(60)}end`)},`,
      ),
      '.ops/held.ts': action(`agentTool: true, command: '${HELD}',`),
    })
    const replies = page.locator('.ops-reply')

    await type(`/ops greet --who 'you two'`)
    await expect.poll(() => replies.isVisible(), { timeout: 30_000 }).toBe(true)
    const lines = (await replies.innerText()).split('\n')
    expect([lines[0], lines.length]).toEqual(['hello you two', 9002])
    expect(await replies.evaluate((reply) => reply.scrollWidth - reply.clientWidth)).toBe(0)
    await page.getByRole('tab', { name: 'Ops' }).waitFor()

    await type('/ops held')
    await waitFor(() => project.exists('pid'))
    await page.reload()
    await page.getByText('The page was closed, and the run went on.').waitFor()
    await button('Stop').waitFor()
    project.write({ go: '' })
    await replies.getByText('finished').waitFor()

    for (const file of ['go', 'pid']) project.remove(file)
    await type('/ops held')
    await waitFor(() => project.exists('pid'))
    await page.reload()
    await button('Stop').click()
    await replies.getByText('CANCELLED').waitFor()
    expect(started()).toEqual(['greet', 'held', 'held'])

    project.remove('pid')
    await type('/ops held')
    await waitFor(() => project.exists('pid'))
    await restart()
    await page.reload()
    await page.getByText('dsh stopped before this run replied').waitFor()
    expect(await button('Stop').count()).toBe(0)
  },
  SLOW_START,
)

test(
  'a question keeps its lines and its choices in view, and a double click answers one',
  async () => {
    const wipe = (lines = '') =>
      action(`agentTool: true, effect: 'destructive', ${WHO}
        run({ inputs }) { console.log('wiping ' + inputs.who); return inputs.who },${lines}`)
    const { page, project, button, type, started, doubleClick } = await openHarness(
      { '.ops/wipe.ts': wipe() },
      {
        calls: [
          ['ops_wipe', { who: "it's" }],
          ['ops_wipe', { who: 'second' }],
        ],
      },
    )
    const reason = page.locator('[data-approval-scroll]')

    await type('Wipe.')
    expect(await reason.innerText()).toMatch(/effect: destructive\n {2}who: "it's"\n/)
    await doubleClick(button('Allow once'))
    await reason.getByText('second').waitFor()
    expect(started()).toEqual(['wipe'])
    await button('Reject').click()
    await page.getByText('done', { exact: true }).last().waitFor()

    await page.getByText('Wipe', { exact: true }).first().click()
    const chat = page.locator('[data-conversation-scroll]')
    await chat.getByText(`.ops/ops call wipe '{"who":"it'\\''s"}'`).first().waitFor()
    expect(await chat.innerText()).toContain("wiping it's\nit's")

    project.write({ '.ops/wipe.ts': wipe('\n// One more line.'.repeat(150)) })
    await type('/ops wipe --who=me')
    const choice = page.getByRole('radio', { name: 'Run' })
    await choice.waitFor()
    const [run, submit] = await Promise.all([choice.boundingBox(), button('Submit').boundingBox()])
    expect(run.y + run.height).toBeLessThan(submit.y)
    await choice.click()
    await doubleClick(button('Submit'))
    await page.getByText('who: "me"').waitFor()
    await page.locator('[data-question-key] header button').last().click()
    await page.getByText('DENIED: wipe was not approved').last().waitFor()
    expect(started()).toEqual(['wipe'])
  },
  SLOW_START,
)

test(
  'the details of a question are all on the page, as text',
  async () => {
    const { page, project, button, type, chooseRun } = await openHarness(DEPLOY, {
      calls: [['ops_deploy', { env: 'prod' }]],
    })
    await type('Deploy.')
    expect(await page.locator('[data-approval-scroll]').innerText()).toContain(PLAN)
    await button('Reject').click()
    await page.getByText('done', { exact: true }).last().waitFor()

    await page.getByRole('tab', { name: 'Ops' }).click()
    await type('/ops deploy --env=prod')
    expect(await page.locator('[data-question-scroll] pre').innerText()).toContain(PLAN)
    await page.reload()
    await chooseRun()
    await waitFor(() => project.exists('applied'))
    expect(project.read('planned')).toBe('\n\n')
  },
  SLOW_START,
)
