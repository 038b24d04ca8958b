import { readdirSync } from 'node:fs'
import { expect } from 'vitest'
import { action, createProject, opsBin, waitFor } from '../../support/project.js'
import { openTerminal, terminalTest } from '../../support/terminal.js'

const SECRET = 'plum-7731-orchard'
const OPS = `"${process.execPath}" "${opsBin}"`
const LINE = 'x'.repeat(100)
const command = (text: string, fields = '') => action(`command: ${JSON.stringify(text)}, ${fields}`)
const isFlooded = (terminal) => terminal.modes().includes('-opost')

terminalTest('floods arrive whole, in order and masked, on the screen and in the log', async () => {
  const lines = Array.from({ length: 60_000 }, (_, index) =>
    index % 997 === 0 ? `${index} ${SECRET}\n` : `${index} ${LINE}\n`,
  ).join('')
  const project = createProject({
    lines,
    '.ops/a.ts': command(
      'cat lines; sleep 0.3; echo between >&2; cat lines; exit 3',
      "secrets: ['API_TOKEN']",
    ),
  })
  const line = `tmux pipe-pane 'cat > ${project.path('shown')}'; set -m; ${OPS} run a`
  const terminal = openTerminal(project, line, { env: { API_TOKEN: SECRET } })
  expect(await terminal.exitCode()).toBe(1)
  await waitFor(() => project.read('shown').includes('[exit 1]'))

  const expected = `${lines}between\n${lines}`.replaceAll(SECRET, '***')
  const [log] = readdirSync(project.path('.ops/.state/logs'))
  // Not toBe, whose report of a difference would take minutes.
  expect(project.read(`.ops/.state/logs/${log}`) === expected).toBe(true)
  // A return that is read long before its line feed is passed on alone, which a screen cannot show.
  const shown = project.read('shown').split('\r\r\n')
  expect(shown.length).toBeLessThan(200)
  expect(shown.join('\r\n').startsWith(expected.replaceAll('\n', '\r\n'))).toBe(true)
  expect(shown.join('\r\n').slice(-1000)).not.toMatch(/[^\r]\n/)
})

terminalTest('the terminal gets its modes back at a pause, at Ctrl-Z and at Ctrl-C', async () => {
  const flood = (until: string) => `until [ -e ${until} ]; do cat lines; done`
  const project = createProject({
    lines: `${LINE}\n`.repeat(10_000),
    '.ops/a.ts': command(
      `${flood('pause')}; echo paused; until [ -e go ]; do sleep 0.05; done; ${flood('never')}`,
    ),
  })
  // dash, unlike bash, leaves the modes as a stopped job has them.
  const terminal = openTerminal(project, 'export PS1="$ "; sh -i')
  terminal.type(`${OPS} run a`, 'Enter')
  await waitFor(() => isFlooded(terminal))
  project.write({ pause: '' })
  await terminal.shows('paused')
  await waitFor(() => !isFlooded(terminal))

  project.write({ go: '' })
  await waitFor(() => isFlooded(terminal))
  terminal.type('C-z')
  await terminal.shows('Stopped')
  expect(isFlooded(terminal)).toBe(false)
  terminal.type('fg', 'Enter')
  await waitFor(() => isFlooded(terminal))
  terminal.type('C-c')
  await terminal.shows('CANCELLED')
  expect(isFlooded(terminal)).toBe(false)
})

terminalTest(
  'all modes are put back when ops is killed in a flood that has the keyboard',
  async () => {
    const project = createProject({
      '.ops/a.ts': command(`read -rp 'Go? ' </dev/tty; yes ${LINE}`),
    })
    const line = `set -m; sh -c 'echo $$ > pid; exec ${OPS} run a'`
    const terminal = openTerminal(project, line)
    await terminal.shows('Go?')
    await waitFor(() => terminal.isRaw())
    terminal.type('Enter')
    await waitFor(() => isFlooded(terminal))
    expect(terminal.isRaw()).toBe(true)
    process.kill(Number(project.read('pid')), 'SIGKILL')
    await waitFor(() => !isFlooded(terminal) && !terminal.isRaw())
  },
)

terminalTest(
  'the modes stay as they are while ops shares its job with another program',
  async () => {
    const project = createProject({
      '.ops/a.ts': command(`head -c 8000000 < <(yes ${LINE}); touch much; yes ${LINE}`),
    })
    const terminal = openTerminal(project, `${OPS} run a`)
    await waitFor(() => project.exists('much'))
    for (let look = 0; look < 10; look++) expect(isFlooded(terminal)).toBe(false)
  },
)
