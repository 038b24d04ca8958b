import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { chromium } from 'playwright-core'
import { benchEnv, median, type Suite } from './measure.js'
import { manyScripts, OPS, scratch, script } from './scratch.js'

const TWO_FRAMES_MS = 33
/** Long enough for all the results of the last query to be in the page. */
const PAUSE_MS = 400
/** Typing a query, and clearing it, which brings every entry back. */
const QUERIES = ['a', 'action 7', 'action 77', 'action 777', 'nothing at all', '', 'group 3', '']

// These run in the page. A message posted from a frame's callback arrives once it is painted.
const timeSearch = (query: string): string => `new Promise((resolve) => {
  const input = document.querySelector('[type=search]')
  requestAnimationFrame(() => {
    const start = performance.now()
    input.value = ${JSON.stringify(query)}
    input.dispatchEvent(new Event('input'))
    const { port1, port2 } = new MessageChannel()
    port1.onmessage = () => resolve(performance.now() - start)
    port2.postMessage(null)
  })
})`
const WATCH_FRAMES = `{
  window.longestFrame = 0
  let last = performance.now()
  requestAnimationFrame(function frame() {
    longestFrame = Math.max(longestFrame, performance.now() - last)
    last = performance.now()
    requestAnimationFrame(frame)
  })
}`

export const panelPage: Suite = async function* () {
  const root = scratch({
    ...manyScripts(999),
    '.ops/flood.ts': script("command: 'head -c 100000000 <(yes a line of ordinary output)'"),
  })
  const executablePath = execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim()
  const browser = await chromium.launch({ executablePath })
  const [node = '', ...words] = [...OPS, 'panel', '--no-open']
  const server = spawn(node, words, { cwd: root, env: benchEnv })
  try {
    const [line] = (await once(server.stdout, 'data')) as [Buffer]
    const page = await browser.newPage()
    page.setDefaultTimeout(120_000)
    await page.goto(/http\S+/.exec(line.toString())?.[0] ?? '')
    await page.waitForSelector('article')
    // The page draws less at first only for what is typed, which needs the focus.
    await page.getByRole('searchbox').focus()

    const times = QUERIES.map((): number[] => [])
    for (let round = 0; round < 5; round++) {
      for (const [index, query] of QUERIES.entries()) {
        await page.waitForTimeout(PAUSE_MS)
        times[index]?.push(await page.evaluate<number>(timeSearch(query)))
      }
    }
    const medians = times.map(median)
    yield {
      work: 'Panel search, 1,000 actions: keystroke to paint, slowest of 8 queries',
      measured: `${Math.min(...medians).toFixed(0)} to ${Math.max(...medians).toFixed(0)} ms`,
      against: 'two frames',
      value: Math.max(...medians),
      target: TWO_FRAMES_MS,
      unit: 'ms',
    }

    await page.getByRole('searchbox').fill('flood')
    const flood = page.locator('.row:not([hidden]) > article')
    await flood.getByRole('button', { name: 'Run Flood' }).click()
    await page.evaluate(WATCH_FRAMES)
    await flood.getByText('Succeeded').waitFor()
    const longest = await page.evaluate<number>('longestFrame')
    yield {
      work: 'Panel page while a run prints 100 MB: longest frame',
      measured: `${longest.toFixed(0)} ms`,
      against: '',
      value: longest,
      unit: 'ms',
    }
  } finally {
    server.kill()
    await browser.close()
  }
}
