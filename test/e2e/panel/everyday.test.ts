import { describe, expect } from 'vitest'
import { action, isAlive, waitFor, workflow } from '../../support/project.js'
import { SERVICE } from '../../surfaces/panel/running-panel.js'
import { expectAccessible, openPanel, test, UNTIL_RELEASED, withBrowser } from './page.js'

const MARKUP = '<img src=x onerror=alert(1)>'

withBrowser()

describe('the list', () => {
  const files = {
    '.ops/lint.ts': action("category: 'Checks', effect: 'read', agentTool: true, command: 'true'"),
    '.ops/wipe.ts': action("category: 'Data', effect: 'destructive', command: 'true'"),
    '.ops/private.ts': action("panelEntry: false, command: 'true'"),
  }

  test('shows badges, remembers a folded group, and searches inside it', async () => {
    const { page, button } = await openPanel(files)
    const entries = () => page.getByRole('heading', { level: 3 }).allTextContents()
    const badges = (name) =>
      page.getByRole('article').filter({ hasText: name }).locator('.badge').allTextContents()
    await expect.poll(entries, { timeout: 20_000 }).toEqual(['Lint', 'Wipe'])
    expect(await badges('Lint')).toEqual(['read', 'agent tool'])
    expect(await badges('Wipe')).toEqual(['destructive', 'approval'])

    await button('Data').click()
    await page.reload()
    await button('Run Lint').waitFor()
    expect(await entries()).toEqual(['Lint'])

    await page.keyboard.type('/data WIP')
    await button('Run Wipe').waitFor()
    expect(await entries()).toEqual(['Wipe'])
  })

  test('shows notes without their HTML, and fills in an example without running it', async () => {
    const { page, button, field, sees, started } = await openPanel({
      '.ops/greet.ts': action(`command: 'echo $INPUT_WHO', requires: ['git'],
        inputs: { who: { type: 'string', description: 'Whom', required: true } },
        examples: [{ description: 'The team', inputs: { who: 'all of us' } }],
        notes: '# First\\nBe **kind**. ${MARKUP} [run](javascript:alert(1))\\n- See https://example.com\\n\\n~~~\\nls'`),
    })
    await button('Guide').click()
    await sees(".ops/ops run greet --who='all of us'")
    await sees('https://git-scm.com/downloads')
    expect(await page.locator('.notes strong').textContent()).toBe('kind')
    expect(await page.locator('.notes').textContent()).toContain(MARKUP)
    expect(await page.locator('.notes :is(a, img)').allTextContents()).toEqual([
      'https://example.com',
    ])
    await button('Fill in The team').click()
    expect(await field('who').inputValue()).toBe('all of us')
    expect(started()).toEqual([])
    await expectAccessible(page)
  })

  test('follows the scripts, with a diagnostic where the broken one was', async () => {
    const { page, project, button, sees } = await openPanel({
      ...files,
      '.ops/slow.ts': action(`category: 'Checks', command: '${UNTIL_RELEASED}'`),
    })
    await button('Run Slow').click()
    await button('Stop').waitFor()
    project.write({
      '.ops/slow.ts': action("agenTool: true, command: 'true'"),
      '.ops/added.ts': action("command: 'true'"),
    })
    await button('Run Added').waitFor()
    const checks = page.locator('section', { has: button('Checks') })
    await checks.getByText(/slow\.ts:4:3 unknown field "agenTool"/).waitFor()
    await sees(/^Running$/)
    await expectAccessible(page)
    await button('Stop').click()
    await button('Stop').waitFor({ state: 'detached' })
  })

  test('reaches the far end of a long list, by address and by search', async () => {
    const many = Array.from({ length: 120 }, (_, index) => [
      `.ops/job-${100 + index}.ts`,
      action("command: 'true'"),
    ])
    const { page, button } = await openPanel(Object.fromEntries(many), { query: '&action=job-219' })
    await page.locator('article:focus', { has: button('Run Job 219') }).waitFor()
    expect((await button('Run Job 219').boundingBox()).y).toBeLessThan(page.viewportSize().height)
    await page.getByRole('searchbox').fill('job-2')
    await expect.poll(() => page.getByRole('article').count(), { timeout: 20_000 }).toBe(20)
  })

  test('says so when the server has stopped', async () => {
    const { page, server, button } = await openPanel(files)
    await button('Run Lint').waitFor()
    server.child.kill('SIGKILL')
    expect(await page.getByRole('alert').textContent()).toMatch(/server has stopped.*ops panel/)
  })
})

describe('forms', () => {
  test('takes each type, shows errors beside their fields, and gives the command', async () => {
    const { page, button, field, sees, started } = await openPanel({
      '.ops/ship.ts': action(`inputs: {
        tag: { type: 'string', description: 'Which tag', required: true },
        env: { type: 'choice', description: 'Where', options: ['dev', 'prod'], default: 'dev' },
        count: { type: 'integer', description: 'How many', default: 2, maximum: 5 },
        dryRun: { type: 'boolean', description: 'Only pretend', default: true },
        notes: { type: 'text', description: 'Why' },
        ports: { type: 'integer', list: true, description: 'Which ports' },
        zones: { type: 'choice', list: true, description: 'Zones', options: ['a', 'b', 'c'] },
        quotes: { type: 'text', list: true, description: 'Quotes' },
      }, command: 'true'`),
    })
    await button('Run Ship').click()
    expect(await field('count').inputValue()).toBe('2')
    expect(await field('dryRun').isChecked()).toBe(true)
    await page.keyboard.type('1.10')
    await field('count').fill('9')
    await page.keyboard.press('Enter')
    const error = page.locator('.field', { has: field('count') }).getByRole('alert')
    expect(await error.textContent()).toMatch(/count .*5/)
    await expectAccessible(page)

    await field('count').clear()
    await page.keyboard.type('1e')
    await page.keyboard.press('Enter')
    await sees('count must be a whole number, but got "1e"')
    expect(started()).toEqual([])

    await field('count').fill('3')
    await field('env').selectOption('prod')
    await field('dryRun').uncheck()
    await field('ports').pressSequentially('80\n443\n')
    await field('zones').selectOption(['a', 'c'])
    await field('notes').fill('one\ntwo')
    await field('quotes').fill('to be\nor not')
    await button('Add another').click()
    await field('quotes 2').fill('so')
    await button('Run Ship').click()
    await sees('Succeeded')
    expect(started()).toEqual([
      {
        ...{ tag: '1.10', env: 'prod', count: 3, dryRun: false, notes: 'one\ntwo' },
        ...{ ports: [80, 443], zones: ['a', 'c'], quotes: ['to be\nor not', 'so'] },
      },
    ])
    await page.context().grantPermissions(['clipboard-read', 'clipboard-write'])
    await button('Copy').click()
    expect(await page.evaluate('navigator.clipboard.readText()')).toMatch(
      /^\.ops\/ops run ship --tag=1\.10 --env=prod --count=3 /,
    )
  })

  test('fills editor inputs from the address, in sight, and starts nothing', async () => {
    const input = (more) => action(`inputs: { ${more}, description: 'It' } }, command: 'true'`)
    const { field, started, button, sees } = await openPanel(
      {
        '.ops/check.ts': input("target: { type: 'path', editor: 'file', required: true"),
        '.ops/quote.ts': input("words: { type: 'text', editor: 'selectedText'"),
      },
      { query: '&action=check&file=src/a.ts&selectedText=a%26b' },
    )
    expect(await field('target').inputValue()).toBe('src/a.ts')
    expect(await field('words').inputValue()).toBe('a&b')
    await button('Run Quote').click()
    await sees('Succeeded')
    expect(started()).toEqual([{ words: 'a&b' }])
  })

  test('runs only after Approve, in a dialog that shows the inputs', async () => {
    const { page, button, sees, started } = await openPanel({
      '.ops/wipe.ts': action(`effect: 'destructive', command: 'true',
        inputs: { table: { type: 'string', description: 'Which', default: 'orders' } }`),
    })
    const dialog = page.getByRole('dialog')
    for (const key of ['Escape', 'Enter']) {
      await button('Run Wipe').click()
      await dialog.getByText('table: "orders"').waitFor()
      await button('Cancel').click({ trial: true })
      await page.keyboard.press(key)
      await dialog.waitFor({ state: 'detached' })
    }
    await button('Run Wipe').click()
    await dialog.waitFor()
    await expectAccessible(page)
    expect(started()).toEqual([])
    await button('Approve').click()
    await sees('Succeeded')
    expect(started()).toEqual([{ table: 'orders' }])
  })
})

describe('runs', () => {
  test('shows progress and colour live, is found again by a reload, and stops', async () => {
    const { page, button, sees, project } = await openPanel({
      '.ops/upload.ts': action(`async run({ $, log, progress }) {
        progress({ message: 'Sending', current: 2, total: 5 })
        log('10%\\r20%\\r\\x1b[32mconnected\\x1b[0m')
        await $\`${UNTIL_RELEASED}\`
      }`),
    })
    await button('Run Upload').click()
    await sees('connected')
    await page.reload()
    await sees('Sending')
    expect(await page.getByRole('progressbar').getAttribute('value')).toBe('2')
    expect(await page.locator('.log').textContent()).toBe('connected')
    expect(await page.getByText('connected').getAttribute('style')).toMatch(/rgb\(0, 187, 0\)/)
    expect(await button('Run Upload').isDisabled()).toBe(true)
    await button('Stop').click()
    await sees(/^Cancelled$/)
    expect(await page.locator(':focus').textContent()).toMatch(/^Cancelled/)
    expect(await button('Run Upload').isDisabled()).toBe(false)
    expect(project.audit().at(-1)).toMatchObject({ caller: 'panel', errorCode: 'CANCELLED' })
  })

  test('shows rows as a table and markup as text, and folds what came earlier', async () => {
    const { page, button, sees } = await openPanel({
      '.ops/rows.ts': action(`name: '${MARKUP}', category: '${MARKUP}', run({ log }) {
        log('${MARKUP}')
        return { users: [{ name: '${MARKUP}', age: 3 }, { name: 'b', admin: true }] }
      }`),
      '.ops/fail.ts': action("command: 'seq -f line-%g 100; echo $((6*7)) broke >&2; exit 3'"),
    })
    await button(`Run ${MARKUP}`).click()
    const table = page.getByRole('table')
    await table.waitFor()
    expect(await table.locator('th').allTextContents()).toEqual(['name', 'age', 'admin'])
    expect(await table.locator('td').allTextContents()).toEqual([MARKUP, '3', '', 'b', '', 'true'])
    expect(await page.locator('img').count()).toBe(0)

    await button('Run Fail').click()
    await sees(/^Failed$/)
    expect(await table.count()).toBe(0)
    const [first, second] = await page.locator('.log').allTextContents()
    expect(first).toBe('42 broke')
    expect(second).toContain('line-100')
    expect(second).not.toContain('line-50')
    await page.getByRole('button', { name: /^Succeeded/ }).click()
    await table.waitFor()
    await expectAccessible(page)
    await button('Show 81 more lines').click()
    await sees('line-50')
  })

  test('shows a service that is ready, and stops it', async () => {
    const { page, project, button, sees } = await openPanel({ '.ops/serve.ts': SERVICE })
    await button('Run Serve').click()
    await sees(/^Ready$/)
    await expectAccessible(page)
    await button('Stop serve').click()
    await button('Stop serve').waitFor({ state: 'detached' })
    await waitFor(() => !isAlive(project.read('pid')))
  })

  test("draws a workflow's steps as they go, each to the right of those it needs", async () => {
    const { page, project, button, sees } = await openPanel({
      '.ops/quick.ts': action('run: () => [{ checked: 7 }]'),
      '.ops/slow.ts': action(`command: '${UNTIL_RELEASED}; exit 1'`),
      '.ops/all.ts': workflow(`steps: {
        last: { uses: 'quick', needs: ['left', 'right'] },
        left: { uses: 'quick' },
        right: { uses: 'slow' },
      }`),
    })
    const step = (text) => page.locator('.step', { hasText: text })
    await button('Run All').click()
    const left = await step(/^leftsucceeded/).boundingBox()
    const right = await step(/^rightrunning/).boundingBox()
    const last = await step(/^lastwaiting/).boundingBox()
    expect(right.x).toBe(left.x)
    expect(last.x).toBeGreaterThan(left.x + left.width)
    expect(await page.locator('.graph > svg path').count()).toBe(2)
    await expectAccessible(page)

    project.write({ released: '' })
    await step(/^lastskipped · right failed/).waitFor()
    await sees('Result of left')
    expect(await page.getByRole('cell').textContent()).toBe('7')
  })
})

describe('history', () => {
  test("lists other callers' runs with logs, and repeats one unless it was redacted", async () => {
    const { page, project, button, field, sees, started } = await openPanel({
      '.ops/greet.ts': action(`command: 'echo "hello $INPUT_WHO"',
        inputs: { who: { type: 'string', description: 'Whom', required: true } }`),
    })
    await project.run('greet', [`--who=${'ghp_' + 'a1B2'.repeat(9)}`])
    await project.run('greet', ['--who=world'])
    await button('Definition').click()
    await sees('Defined in .ops/greet.ts')
    await sees('who: { type: "string", required: true }')
    await button('Past runs').click()
    await page.getByRole('img', { name: 'Durations of the last 2 runs' }).waitFor()
    await page.getByRole('button', { name: /who=world cli/ }).click()
    await sees('hello world')
    await expectAccessible(page)
    // At phone width too, a row says what its Run again would repeat.
    for (const part of ['.gist', '.when']) await page.locator(`.past ${part}`).first().waitFor()

    await button('Run again').last().click()
    expect(await field('who').inputValue()).toBe('')
    await button('History').click()
    await button('Run again').first().click()
    await sees('hello world')
    expect(started()).toEqual([{ who: '***' }, { who: 'world' }, { who: 'world' }])
  })
})
