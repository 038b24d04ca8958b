import { readFileSync } from 'node:fs'
import axe from 'axe-core'
import { chromium } from 'playwright-core'
import { afterAll, expect, onTestFinished } from 'vitest'
import { findOnPath, testWith } from '../../support/programs.js'
import { createProject, waitFor } from '../../support/project.js'

const executablePath = findOnPath('chromium')
export const test = testWith(executablePath, 'Install Chromium: apt-get install chromium.')

export const UNTIL_RELEASED = 'until [ -e released ]; do sleep 0.05; done'

let launching

/** Call it once in each file: `afterAll` belongs to the file that is being collected. */
export function withBrowser() {
  afterAll(async () => {
    await (await launching)?.close()
    launching = undefined
  })
}

export async function startPanel(project, { args = [], ...options } = {}) {
  const server = project.start(['panel', '--no-open', ...args], options)
  await waitFor(() => server.output.stdout.includes('\n'))
  const url = /http\S+/.exec(server.output.stdout)[0]
  const call = async (method, request) => {
    const headers = { authorization: `Bearer ${new URL(url).searchParams.get('token')}` }
    const sent = { method: 'POST', headers, body: JSON.stringify(request) }
    return (await fetch(new URL(`/api/${method}`, url), sent)).json()
  }
  return { project, server, url, call }
}

/** Starts `ops panel` on these files for one test, and opens it. */
export async function openPanel(files, { query, env } = {}) {
  return openPage(await startPanel(createProject(files), { env }), { query })
}

/**
 * One server for the tests of a file. It gives what opens a fresh page on it. Each test uses actions
 * of its own, and what it leaves running is stopped.
 */
export function sharedPanel(files) {
  const cleanUps = []
  const atEnd = (cleanUp) => cleanUps.unshift(cleanUp)
  let starting
  afterAll(async () => {
    for (const cleanUp of cleanUps) await cleanUp()
  })
  return async (options) => {
    const panel = await (starting ??= startPanel(createProject(files, { atEnd }), { atEnd }))
    const changes = () => panel.call('changes', { revision: 0 })
    onTestFinished(async () => {
      const { running, services } = await changes()
      for (const key of running) await panel.call('stop', { key })
      for (const { id } of services) await panel.call('stopService', { id })
      await waitFor(async () => (await changes()).running.length === 0)
    })
    return openPage(panel, options)
  }
}

/** The test fails if the page throws, breaks its content security policy or asks another host. */
export async function openPage(panel, { query = '' } = {}) {
  const { project, url } = panel
  const browser = await (launching ??= chromium.launch({ executablePath }))
  const page = await browser.newPage()
  page.setDefaultTimeout(20_000)

  const faults = []
  page.on('pageerror', (error) => faults.push(error.message))
  page.on('console', (line) => /Security.Policy/.test(line.text()) && faults.push(line.text()))
  page.on('request', (request) => {
    if (new URL(request.url()).origin !== new URL(url).origin) faults.push(request.url())
  })
  onTestFinished(async () => {
    await page.context().close()
    expect(faults).toEqual([])
  })
  await page.goto(url + query)
  return {
    ...panel,
    ...finders(page),
    page,
    dialog: page.getByRole('dialog'),
    /** The finders, within the entry of one action. */
    entry(name) {
      const element = page
        .getByRole('article')
        .filter({ has: page.getByRole('heading', { name, exact: true }) })
      return { ...finders(element), element }
    },
    /** The inputs of each run that has started, oldest first. */
    started: (id) =>
      (project.exists('.ops/.state/audit.jsonl') ? project.audit() : [])
        .filter(({ event, actionId }) => event === 'start' && actionId === (id ?? actionId))
        .map(({ inputs }) => inputs),
    /** The text of the file that a click on `button` downloads. */
    async download(button) {
      const [file] = await Promise.all([page.waitForEvent('download'), button.click()])
      return readFileSync(await file.path(), 'utf8')
    },
  }
}

function finders(within) {
  return {
    button: (name) => within.getByRole('button', { name, exact: true }),
    field: (name) => within.getByLabel(name, { exact: true }),
    sees: (text) => within.getByText(text).filter({ visible: true }).first().waitFor(),
  }
}

/** Polls, for as long as a busy machine may need. */
export function eventually(read) {
  return expect.poll(read, { timeout: 20_000 })
}

/** No finding by axe in either theme, and nothing wider than a phone. */
export async function expectAccessible(page) {
  await page.evaluate(axe.source)
  const looks = { light: 1280, dark: 360 }
  for (const [colorScheme, width] of Object.entries(looks)) {
    await page.emulateMedia({ colorScheme })
    await page.setViewportSize({ width, height: 900 })
    const { violations } = await page.evaluate("axe.run({ resultTypes: ['violations'] })")
    const found = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))
    expect(found, colorScheme).toEqual([])
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBeLessThanOrEqual(width)
  }
}
