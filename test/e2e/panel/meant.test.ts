// What runs is what the person meant.
import { describe, expect } from 'vitest'
import { action, config, workflow } from '../../support/project.js'
import {
  eventually,
  expectAccessible,
  openPage,
  sharedPanel,
  test,
  UNTIL_RELEASED,
  withBrowser,
} from './page.js'

const inputs = (all) =>
  `inputs: { ${Object.entries(all).map(([name, more]) => `${name}: { description: 'It', ${more} }`)} },`
const taking = (all, more = '') => action(`${inputs(all)} command: 'true', ${more}`)
const TEXT = "type: 'string', default: 'usual'"
const TEN = [...'abcdefghij']

withBrowser()
const open = sharedPanel({
  '.ops/fold.ts': taking({ env: TEXT }),
  '.ops/ask.ts': action("effect: 'destructive', command: 'true'"),
  '.ops/quick.ts': action("command: 'true'"),
  '.ops/slid.ts': action("command: 'true'"),
  '.ops/keyed.ts': action("command: 'true'"),
  '.ops/repeat.ts': action("command: 'true'"),
  '.ops/ship.ts': action("command: 'true'"),
  '.ops/release.ts': workflow(`${inputs({ env: "type: 'environment', default: 'eu'" })}
    steps: { out: { uses: 'ship', confirm: 'Ship it?' } }`),
  '.ops/ops.config.ts': config('environments: { eu: {} }'),
  '.ops/twice.ts': workflow(`steps: {
    one: { command: 'true', confirm: 'First?' }, two: { command: 'touch two', confirm: 'Second?' } }`),
  '.ops/list.ts': taking({ tags: "type: 'string', list: true, default: ['a', 'b']", env: TEXT }),
  '.ops/scale.ts': taking({ ratio: "type: 'number', default: 2" }),
  '.ops/ten.ts': taking(
    Object.fromEntries(TEN.map((name) => [name, "type: 'integer', maximum: 5"])),
  ),
  '.ops/tabs.ts': taking({ count: "type: 'integer', default: 1" }),
  '.ops/rename.ts': taking({ target: TEXT }),
  '.ops/login.ts': taking({ password: "type: 'string'", env: TEXT }),
  '.ops/blank.ts': taking({ suffix: TEXT }),
  '.ops/slow.ts': action(`command: '${UNTIL_RELEASED}'`),
  '.ops/serve.ts': action(`${inputs({ env: TEXT })} service: { ready: { log: 'up' } },
    command: 'echo up; exec sleep 60'`),
})

/** Both clicks as a person makes them: at one place, whatever is there by the second. */
async function doubleClick(page, target, between) {
  await target.click({ trial: true })
  const { x, y, width, height } = await target.boundingBox()
  await page.mouse.move(x + width / 2, y + height / 2)
  for (const clickCount of [1, 2]) {
    await page.mouse.down({ clickCount })
    await page.mouse.up({ clickCount })
    if (clickCount === 1) await between()
  }
}

/** Puts `target` under the pointer, as another layout would. */
function moveUnderPointer(target) {
  return target.evaluate((element) =>
    Object.assign(element.style, { position: 'fixed', inset: 0, zIndex: 9 }),
  )
}

async function inHistory({ button, field }, id) {
  await button('History').click()
  await field('Action').selectOption(id)
}

describe('a form', () => {
  test('runs what was typed once it is folded, and says so', async () => {
    const { entry, started } = await open()
    const { button, field, sees } = entry('Fold')
    await button('Options').click()
    await field('env').fill('staging')
    await button('Options').click()
    await sees('Runs with what you entered for env')
    await button('Run Fold').click()
    await sees('Succeeded')
    await button('Reset').click()
    await button('Run Fold').click()
    await eventually(() => started('fold')).toEqual([{ env: 'staging' }, { env: 'usual' }])
  })

  test('gives an emptied list as empty, and shows the default of an emptied text', async () => {
    const { entry, started } = await open()
    const { button, field, sees } = entry('List')
    await button('Options').click()
    await field('tags').clear()
    await field('env').clear()
    await sees('runs with an empty list')
    expect(await field('env').getAttribute('placeholder')).toBe('usual')
    await button('Run List').click()
    await eventually(() => started('list')).toEqual([{ tags: [], env: 'usual' }])
  })

  test('keeps a number under the mouse wheel, and refuses 1,5', async () => {
    const { page, entry, started } = await open()
    const { button, field, sees } = entry('Scale')
    await button('Options').click()
    await field('ratio').click()
    await page.mouse.wheel(0, -100)
    await field('ratio').press('ArrowUp')
    expect(await field('ratio').inputValue()).toBe('2')
    await field('ratio').clear()
    await page.keyboard.type('1,5\n')
    await sees('ratio must be a number, but got "1,5"')
    expect(started('scale')).toEqual([])
  })

  test('names all of ten wrong fields', async () => {
    const { button, field, sees, element } = (await open()).entry('Ten')
    await button('Options').click()
    for (const name of TEN) await field(name).fill(name < 'f' ? '9' : '1e')
    await button('Run Ten').click()
    await sees(`Correct 10 inputs: ${TEN.join(', ')}.`)
    expect(await element.getByRole('alert').count()).toBe(10)
  })

  test('stays as it is when a second tab runs the action', async () => {
    const first = await open()
    const [mine, other] = [first.entry('Tabs'), (await openPage(first)).entry('Tabs')]
    for (const { button } of [mine, other]) await button('Options').click()
    await mine.field('count').fill('7')
    await other.field('count').fill('many')
    await other.button('Run Tabs').click()
    await other.sees('must be a whole number')
    await other.field('count').fill('3')
    await other.button('Run Tabs').click()
    await mine.sees('Succeeded')
    expect(await mine.field('count').inputValue()).toBe('7')
    expect(await mine.element.getByRole('alert').count()).toBe(0)
  })
})

describe('a double-click', () => {
  test('on Run does not answer the question that appears under it', async () => {
    const { page, button, dialog, started, sees } = await open()
    await doubleClick(page, button('Run Ask'), () => moveUnderPointer(button('Approve')))
    await button('Approve').click({ trial: true })
    expect(await dialog.isVisible()).toBe(true)
    await page.keyboard.press('Escape')
    await sees(/^Declined$/)
    expect(started('ask')).toEqual([])
  })

  test('on Approve answers one question', async () => {
    const { page, button, dialog, project, entry } = await open()
    await button('Run Twice').click()
    const next = /First/.test(await dialog.textContent()) ? 'Second?' : 'First?'
    await doubleClick(page, button('Approve'), () => dialog.getByText(next).waitFor())
    await button('Cancel').click()
    await entry('Twice').sees(/^Declined$/)
    const records = project.audit().filter(({ step }) => step === 'one' || step === 'two')
    expect(records.map(({ event }) => event).sort()).toEqual(['end', 'refused', 'start'])
  })

  test('on a quick action runs it once, and so does a key that is held down', async () => {
    const { page, button, entry, call } = await open()
    const runs = async (id) =>
      (await call('changes', { revision: 0 })).runs.filter(({ actionId }) => actionId === id)
    await doubleClick(page, button('Run Quick'), () => entry('Quick').sees('Succeeded'))
    await button('Run Keyed').click({ trial: true })
    await button('Run Keyed').focus()
    await page.keyboard.down('Enter')
    await entry('Keyed').sees('Succeeded')
    await button('Run Keyed').click({ trial: true })
    expect(await button('Run Keyed').evaluate((it) => it.matches(':focus'))).toBe(true)
    await page.keyboard.down('Enter')
    await button('Run Keyed').click({ trial: true })
    expect([(await runs('quick')).length, (await runs('keyed')).length]).toEqual([1, 1])
  })

  test('on Run again does not start the action that appears under it', async () => {
    const panel = await open()
    const { page, button, project, entry, started } = panel
    await project.run('repeat')
    await inHistory(panel, 'repeat')
    await doubleClick(page, button('Run again'), () => moveUnderPointer(button('Run Ship')))
    await entry('Repeat').sees('Succeeded')
    expect([started('repeat').length, started('ship').length]).toEqual([2, 0])
  })
})

describe('Run again', () => {
  test('opens the form after an input was renamed, with what differs', async () => {
    const panel = await open()
    const { page, project, button, sees, started, entry } = panel
    await project.run('rename', ['--target=prod'])
    project.write({ '.ops/rename.ts': taking({ where: TEXT }) })
    await entry('Rename').button('Options').click()
    await entry('Rename').field('where').waitFor()
    await inHistory(panel, 'rename')
    await button('Run again').click()
    await sees('That run had no where.')
    await sees('target is no longer an input, so "prod" is left out.')
    expect(started('rename')).toHaveLength(1)
    await expectAccessible(page)
  })

  test('never sends a mask, and runs nothing until the value is entered', async () => {
    const panel = await open()
    const { project, button, sees, started, entry } = panel
    await project.run('login', ['--password=hunter2', '--env=eu'])
    await inHistory(panel, 'login')
    await button('Run again').click()
    await sees('It is masked in the record.')
    const { field } = entry('Login')
    expect([await field('password').inputValue(), await field('env').inputValue()]).toEqual([
      '',
      'eu',
    ])
    await button('Run Login').click()
    await field('password').fill('again')
    await button('Run Login').click()
    await entry('Login').sees('Succeeded')
    expect(started('login')).toEqual(Array(2).fill({ password: '***', env: 'eu' }))
  })

  test('repeats an empty text, and not the default', async () => {
    const panel = await open()
    await panel.project.run('blank', ['--inputs=-'], { input: '{"suffix":""}' })
    await inHistory(panel, 'blank')
    await panel.button('Run again').click()
    await eventually(() => panel.started('blank')).toEqual([{ suffix: '' }, { suffix: '' }])
  })

  test('asks before it runs a step alone', async () => {
    const panel = await open()
    const { project, button, dialog, started } = panel
    await project.run('release', ['--yes'])
    await inHistory(panel, 'ship')
    await button('Run again').click()
    await dialog.getByText('the step out of a workflow, where it needed approval').waitFor()
    await dialog.getByText('It ran in the environment eu. Now it runs in none.').waitFor()
    await button('Cancel').click()
    await button('Run again').click()
    expect(started('ship')).toHaveLength(1)
    await button('Run anyway').click()
    await eventually(() => started('ship')).toHaveLength(2)
  })

  test("warns of a terminal's run that is still going, which the foot shows and Back leaves", async () => {
    const panel = await open()
    const { page, project, button, dialog, started, field } = panel
    const { done } = project.start(['run', 'slow'])
    await button('Slow (cli) running').click()
    await page.reload()
    await eventually(() => field('Action').inputValue()).toBe('slow')
    await page.goBack()
    await button('Run Slow').waitFor()
    await page.goForward()
    await button('Run again').click()
    await dialog.getByText('It is still running.').waitFor()
    project.write({ released: '' })
    await done
    await button('Slow (cli) running').waitFor({ state: 'hidden' })
    expect(started('slow')).toHaveLength(1)
  })
})

test('ignores a click on a button that has just slid under the mouse', async () => {
  const { button, entry, started } = await open()
  await button('Run Quick').hover()
  // In one task, so that a slow machine cannot outlast the hold.
  const isHeld = await button('Run Slid').evaluate(async (element) => {
    Object.assign(element.style, { position: 'fixed', inset: 0, zIndex: 9 })
    element.parentElement.style.cssText = element.style.cssText
    await Promise.resolve()
    return !element.dispatchEvent(new MouseEvent('click', { bubbles: true, cancelable: true }))
  })
  expect(isHeld).toBe(true)
  await button('Run Slid').click()
  await entry('Slid').sees('Succeeded')
  expect(started('slid')).toHaveLength(1)
})

test('stops one of two instances of a service', async () => {
  const { project, button } = await open()
  for (const env of ['eu', 'us']) await project.ops(['service', 'start', 'serve', `--env=${env}`])
  await button('Stop serve env=eu').click()
  await button('Stop serve env=eu').waitFor({ state: 'detached' })
  await button('Stop serve env=us').click({ trial: true })
  const ends = project
    .audit()
    .filter(({ actionId, event }) => actionId === 'serve' && event === 'end')
  expect(ends).toMatchObject([{ inputs: { env: 'eu' }, stoppedBy: 'panel' }])
})
