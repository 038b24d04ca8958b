// The person can get at everything.
import { describe, expect } from 'vitest'
import { action, isAlive, workflow } from '../../support/project.js'
import {
  eventually,
  expectAccessible,
  sharedPanel,
  test,
  UNTIL_RELEASED,
  withBrowser,
} from './page.js'

const chain = Array.from(
  { length: 7 },
  (_, at) => `s${at}: { command: 'true', needs: [${at ? `'s${at - 1}'` : ''}] }`,
)
const mendable = (file) =>
  workflow(`inputs: { token: { type: 'string', description: 'It', default: 'none' } }, steps: {
    build: { command: 'echo built | tee -a ${file}.builds' },
    check: { needs: ['build'], command: 'echo checking; test -e ${file}.mended' } }`)

withBrowser()
const open = sharedPanel({
  '.ops/release.ts': mendable('release'),
  '.ops/nightly.ts': mendable('nightly'),
  '.ops/each.ts': workflow(`steps: { test: { matrix: { dir: ['api', 'web'] },
    run({ matrix, log }) { log('in ' + matrix.dir); if (matrix.dir === 'web') throw new Error('web broke'); return 12 } } }`),
  '.ops/chain.ts': workflow(`steps: { ${chain} }`),
  '.ops/slow.ts': workflow(
    `steps: { a: { command: 'echo of a; ${UNTIL_RELEASED}' }, b: { command: 'echo of b' } }`,
  ),
  '.ops/web.ts': action(`service: { ready: { log: 'Local' } }, confirm: true,
    command: 'echo $$ > pid; echo "Local: http://0.0.0.0:5173/"; until [ -e hit ]; do sleep 0.05; done; echo GET /cart; exec sleep 60'`),
  '.ops/rows.ts': action(`run: () => [{ 名称: '数据库迁移任务', note: 'word '.repeat(300) + 'END',
    ...Object.fromEntries([...'abcdefgh'].map((name) => [name, name.repeat(30)])) }]`),
  '.ops/noisy.ts': action("command: 'seq 500000 >&2; exit 1'"),
  '.ops/huge.ts': action('run: () => Array.from({ length: 200000 }, (_, index) => index)'),
  '.ops/spin.ts': action(String.raw`outputFormat: 'lines', command: ['printf',
    'frame 1\\n\\033[1A\\033[2Kframe 2\\n\\033[1A\\033[2K\\033[32mdone\\033[0m\\n-\\b|\\033[1Gnext\\n']`),
  '.ops/same.ts': action("run({ log }) { log('v1.2.3'); return 'v1.2.3' }"),
  '.ops/broke.ts': action("run() { throw new OpsError('The disk is full.') }"),
  '.ops/wordy.ts': action(`confirm: true, command: 'true',
    inputs: { sql: { type: 'text', description: 'It', default: 'x'.repeat(5000) + ' DROP TABLE' } }`),
})

describe('a workflow', () => {
  test("opens one step's own output, and resumes with the values that were typed", async () => {
    const { page, project, entry } = await open()
    const { button, field, element, sees } = entry('Release')
    await button('Options').click()
    await field('token').fill('masked-by-its-name')
    await button('Run Release').click()
    await element.getByRole('button', { name: /^check failed/ }).click()
    await eventually(() => element.locator('.step-details .log').textContent()).toBe('checking')
    await expectAccessible(page)

    project.write({ 'release.mended': '' })
    await button('Resume').click()
    await sees(/^Succeeded$/)
    await sees('kept from the earlier run')
    expect(project.read('release.builds')).toBe('built\n')
  })

  test("resumes another caller's run from the history, through the form for what was masked", async () => {
    const { page, project, entry, button, field } = await open()
    await project.run('nightly', ['--token=abc'])
    project.write({ 'nightly.mended': '' })
    await button('History').click()
    await field('Action').selectOption('nightly')
    await page.getByRole('button', { name: /^Failed Nightly/ }).click()
    await button('Resume').click()
    await entry('Nightly').field('token').fill('abc')
    await button('Resume Nightly').click()
    await entry('Nightly').sees(/^Succeeded$/)
    expect(project.read('nightly.builds')).toBe('built\n')
  })

  test('shows each run of a matrix, with its own error and output', async () => {
    const { button, element } = (await open()).entry('Each')
    await button('Run Each').click()
    await element.getByRole('button', { name: /^api succeeded/ }).waitFor()
    await element.getByRole('button', { name: /^web failed/ }).click()
    const details = element.getByRole('region', { name: 'Step test › web' })
    await details.locator('.problem', { hasText: 'web broke' }).waitFor()
    expect(await details.locator('.log').textContent()).toMatch(/^in web/)
    expect(await element.getByRole('cell').allTextContents()).toEqual([
      'api',
      '12',
      'web',
      '(failed)',
    ])
  })

  test('lists the steps of a graph that is wider than the page, and can draw it', async () => {
    const { button, element } = (await open()).entry('Chain')
    await button('Run Chain').click()
    const last = await element.getByRole('button', { name: /^s6 succeeded/ }).boundingBox()
    const card = await element.boundingBox()
    expect(last.x + last.width).toBeLessThan(card.x + card.width)
    await button('Show the graph, which is wider than the page').click()
    await eventually(() => element.locator('.graph > svg path').count()).toBe(6)
  })

  test("shows from any view that it runs, and a running step's lines", async () => {
    const { page, button, entry } = await open()
    await button('Run Slow').click()
    await page.getByRole('searchbox').fill('nothing like it')
    await button('History').click()
    await eventually(() => page.title()).toBe('1 running · repo · ops')
    await page.getByRole('region', { name: 'Running and waiting' }).getByText('Slow').click()
    const { element, sees } = entry('Slow')
    await sees('[b] of b')
    await element.getByRole('button', { name: /^a running/ }).click()
    await eventually(() => element.locator('.step-details .log').textContent()).toBe('of a')
  })
})

test('shows the address and the live log of a service, and restarts it after asking', async () => {
  const { page, project, button } = await open()
  await button('Run Web').click()
  await button('Approve').click()
  expect(await page.locator('.service a').getAttribute('href')).toBe('http://localhost:5173/')
  await button('Log of web').click()
  await page.locator('.service .log').waitFor()
  project.write({ hit: '' })
  await page.locator('.service .log', { hasText: 'GET /cart' }).waitFor()

  const before = project.read('pid')
  await button('Restart web').click()
  await button('Approve').click()
  await eventually(() => project.audit().at(-1)).toMatchObject({
    event: 'end',
    ok: true,
    caller: 'panel',
    restartOf: expect.any(String),
  })
  expect([isAlive(before), isAlive(project.read('pid'))]).toEqual([false, true])
})

describe('what is cut', () => {
  test('is a long cell, which opens, and a wide table, whose Chinese column keeps its width', async () => {
    const { page, entry, download } = await open()
    const { button, element, sees } = entry('Rows')
    await button('Run Rows').click()
    const chinese = await element.getByText('数据库迁移任务').boundingBox()
    expect(chinese.height).toBeLessThan(30)
    await sees('Scroll sideways for all 10 columns.')
    expect(await element.innerText()).not.toContain('END')
    await button('Show all 1,503 characters').click()
    await sees('word END')
    expect(JSON.parse(await download(button('Download')))[0].note).toHaveLength(1503)
    await expectAccessible(page)
  })

  test('is stderr and output, whose log downloads whole', async () => {
    const { entry, download } = await open()
    const { button, element } = entry('Noisy')
    await button('Run Noisy').click()
    await element
      .locator('.part', { hasText: /^stderr/ })
      .getByText(/3\.4 MB is left out/)
      .waitFor()
    const lines = (await download(button('Download the log'))).trim().split('\n')
    expect(lines.filter((line, at) => line === String(at + 1))).toHaveLength(500_000)
  })

  test('is a result too large for a page, which downloads', async () => {
    const { button, download } = await open()
    await button('Run Huge').click()
    expect(JSON.parse(await download(button('Download the result')))).toHaveLength(200_000)
  })

  test('is a long input in a question, which opens', async () => {
    const { button, dialog } = await open()
    await button('Run Wordy').click()
    await dialog.getByText('The inputs in full').click()
    await dialog.getByText(/DROP TABLE/).waitFor()
    expect((await button('Approve').boundingBox()).y).toBeLessThan(720)
  })
})

test('shows lines as a terminal leaves them, without escape codes or old frames', async () => {
  const { button, element, sees } = (await open()).entry('Spin')
  await button('Run Spin').click()
  await sees('Succeeded')
  expect(await element.locator('.sheet li').allTextContents()).toEqual(['done', 'next'])
  expect(await element.innerText()).not.toMatch(/frame|\[\d/)
})

test('shows a returned text that is also a line of the log', async () => {
  const { button, element } = (await open()).entry('Same')
  await button('Run Same').click()
  expect(await element.locator('.value').textContent()).toBe('v1.2.3')
})

test("shows in the history why another caller's run failed", async () => {
  const { page, project, button, field } = await open()
  await project.run('broke')
  await button('History').click()
  await field('Status').selectOption('failed')
  await page.getByRole('button', { name: /^Failed Broke/ }).click()
  await page.locator('.past .problem', { hasText: 'The disk is full.' }).waitFor()
})
