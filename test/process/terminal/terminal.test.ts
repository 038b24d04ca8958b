import { execFileSync } from 'node:child_process'
import { cpSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import {
  action,
  config,
  createProject,
  isAlive,
  opsBin,
  repository,
  waitFor,
  workflow,
} from '../../support/project.js'
import { openTerminal, terminalTest } from '../../support/terminal.js'

const SECRET = 'plum-7731-orchard'
const command = (text: string, fields = '') => action(`command: ${JSON.stringify(text)}, ${fields}`)
const WITH_STDIN = { '.ops/ops.config.ts': config('stdin: true') }
const WHICH = 'for fd in 0 1 2; do test -t $fd && seen+=t || seen+=-; done; echo "streams $seen"'

terminalTest('a command gets a terminal of the same size, unless its data is read', async () => {
  const project = createProject({
    '.ops/a.ts': command(`${WHICH}; stty size </dev/tty; echo "pager $GIT_PAGER"; exit 3`),
    '.ops/keys.ts': command(WHICH, 'stdin: true'),
    '.ops/lines.ts': command(WHICH, "outputFormat: 'lines'"),
    '.ops/missing.ts': action("command: ['no-such-program']"),
    '.ops/shown.ts': command(`${WHICH}; test -t 1 && echo yes > drew`),
    '.ops/read.ts': command('test -t 1 || printf "plain\\n"'),
    '.ops/take.ts': command(
      'echo "$INPUT_TEXT" > taken',
      "inputs: { text: { type: 'string', description: 'Any' } }",
    ),
    '.ops/flow.ts': workflow(`steps: {
      shown: { uses: 'shown' },
      read: { uses: 'read' },
      take: { uses: 'take', needs: ['read'], with: ({ steps }) => ({ text: JSON.stringify(steps.read.data) }) },
    }`),
  })
  const line =
    'ops run a; ops run keys; ops run lines; ops run keys --json; ops run missing; ops run flow'
  const terminal = openTerminal(project, line, { columns: 91, rows: 33 })
  expect(await terminal.exitCode()).toBe(0)
  const screen = terminal.screen()
  expect(screen).toMatch(/^streams -tt\n33 91\npager cat\nFAILED .*code 3/m)
  expect(screen).toMatch(/^streams ttt\nstreams --t\n/m)
  expect(screen).toContain('"data": "streams t--\\n"')
  expect(screen).toContain('UNAVAILABLE The program "no-such-program" was not found')
  expect([project.read('drew'), project.read('taken')]).toEqual(['yes\n', '"plain\\n"\n'])
})

terminalTest(
  'prompts work, all is masked, and what is typed without echo is not kept',
  async () => {
    const project = createProject({
      '.ops/a.ts': command(
        `read -rp 'Name? ' name </dev/tty; read -rsp 'Word? ' word </dev/tty
      echo "$name has \${#word} letters and $API_TOKEN"; echo "direct $API_TOKEN" >/dev/tty`,
        "secrets: ['API_TOKEN']",
      ),
      '.ops/ask.ts': action(
        "run: async () => `hello ${await question('Who? ')}`",
        "import { question } from 'zx'",
      ),
    })
    const line = 'stty -g > before; ops run a; ops logs last > log; ops run ask; stty -g > after'
    const terminal = openTerminal(project, line, { env: { API_TOKEN: SECRET } })
    for (const [prompt, answer] of [
      ['Name?', 'Ada'],
      ['Word?', 'hunter2'],
      ['Who?', 'Grace'],
    ] as const) {
      await terminal.shows(prompt)
      terminal.type(answer, 'Enter')
    }
    expect(await terminal.exitCode()).toBe(0)
    expect(terminal.screen()).toContain('hello Grace')
    for (const text of [terminal.screen(), project.read('log')]) {
      expect(text).toContain('Ada has 7 letters and ***\ndirect ***')
      expect(text).not.toContain('hunter2')
    }
    expect(project.read('after')).toBe(project.read('before'))
  },
)

terminalTest('a step, and a run whose streams are redirected, can ask on /dev/tty', async () => {
  const project = createProject({
    '.ops/a.ts': command(
      'printf "Name $(wc -l <names | xargs)? " >/dev/tty; read -r name </dev/tty; echo "$name" >> names',
    ),
    '.ops/flow.ts': workflow("steps: { a: { uses: 'a' } }"),
    names: '',
  })
  const terminal = openTerminal(project, 'ops run a > out 2>&1; ops run flow; ops run flow | cat')
  for (const [index, name] of ['Ada', 'Grace', 'Joan'].entries()) {
    await terminal.shows(`Name ${index}?`)
    terminal.type(name, 'Enter')
  }
  expect(await terminal.exitCode()).toBe(0)
  expect([project.read('names'), project.read('out')]).toEqual(['Ada\nGrace\nJoan\n', ''])
})

terminalTest('what is typed ahead stays for the shell, and a daemon lives on', async () => {
  const project = createProject({
    ...WITH_STDIN,
    '.ops/a.ts': command(
      'sleep 30 & echo $! > daemon; echo started; until [ -e typed ]; do sleep 0.05; done; sleep 0.5',
    ),
  })
  const terminal = openTerminal(project, 'ops run a; read -r next; echo "the shell got $next"')
  await terminal.shows('started')
  terminal.type('ahead', 'Enter')
  project.write({ typed: '' })
  await terminal.shows('the shell got ahead')
  expect(isAlive(project.read('daemon'))).toBe(true)
  process.kill(Number(project.read('daemon')))
})

terminalTest(
  'Ctrl-C, Ctrl-D and a resize reach a command that has the terminal as stdin',
  async () => {
    const project = createProject({
      ...WITH_STDIN,
      'keys.cjs': `process.on('SIGINT', () => console.log('goes on'))
      process.stdout.on('resize', () => console.log('now', process.stdout.columns))
      process.stdin.on('data', (line) => console.log('read', String(line).trim()))
      console.log('waiting')`,
      '.ops/a.ts': command('node keys.cjs'),
      '.ops/b.ts': command('echo sleeping; sleep 30'),
    })
    const terminal = openTerminal(project, 'ops run a; echo "ended $?"; ops run b')
    await terminal.shows('waiting')
    terminal.type('one', 'Enter')
    await terminal.shows('read one')
    terminal.type('C-c')
    await terminal.shows('goes on')
    terminal.resize(77, 30)
    await terminal.shows('now 77')
    terminal.type('C-d')
    await terminal.shows('ended 0\nsleeping')
    terminal.type('C-c')
    expect(await terminal.exitCode()).toBe(130)
  },
)

terminalTest('the modes are put back when ops is killed', async () => {
  const project = createProject({
    '.ops/a.ts': command('echo $PPID > leader; read -r _', 'stdin: true'),
  })
  const untilSame = 'until [ "$(stty -g)" = "$modes" ]; do sleep 0.05; done'
  const whenRaw = `while [ "$(stty -g </dev/tty)" = "$modes" ]; do sleep 0.05; done; echo > raw`
  const terminal = openTerminal(project, `modes=$(stty -g); (${whenRaw}) & ops run a; ${untilSame}`)
  await waitFor(() => project.exists('raw'))
  terminal.type('typed')
  await terminal.shows('typed')
  const leader = project.read('leader')
  process.kill(parentOf(leader), 'SIGKILL')
  expect(await terminal.exitCode()).toBe(0)
  await waitFor(() => !isAlive(leader))
})

terminalTest('Ctrl-Z suspends the tree and the clocks, and bg and fg resume them', async () => {
  const project = createProject({
    ...WITH_STDIN,
    '.ops/tick.ts': command('echo $$ > pid; until [ -e go ]; do sleep 0.05; done', 'timeout: 3000'),
    '.ops/flow.ts': workflow("timeout: 3000, steps: { tick: { uses: 'tick' } }"),
    '.ops/nested.ts': command(`"${process.execPath}" "${opsBin}" run flow`),
    '.ops/ask.ts': command('echo $$ > asker; read -rp "Name? " name; echo "hello $name"'),
  })
  const ops = `"${process.execPath}" "${join(repository, 'bin/ops.js')}"`
  const terminal = openTerminal(project, "PS1='ready> ' HISTFILE= bash --norc -i")
  const isStopped = (file: string) =>
    project.exists(file) && psField('stat', project.read(file)).startsWith('T')
  terminal.type(`${ops} run flow`, 'Enter')
  await waitFor(() => project.exists('pid') && project.read('pid'))
  terminal.type('C-z')
  await waitFor(() => isStopped('pid'))
  terminal.type('sleep 3; touch go; bg; wait %1; echo "flow $?"', 'Enter')
  await terminal.shows('flow 0')

  // The ops that a command has started is stopped from outside, and its clocks stand still too.
  for (const file of ['pid', 'go']) project.remove(file)
  terminal.type(`${ops} run nested`, 'Enter')
  await waitFor(() => project.exists('pid') && project.read('pid'))
  terminal.type('C-z')
  await waitFor(() => isStopped('pid'))
  terminal.type('sleep 3; touch go; fg; echo "nested $?"', 'Enter')
  await terminal.shows('nested 0')

  // In the background it waits for the keyboard, and with the keyboard it can be suspended too.
  terminal.type(`${ops} run ask &`, 'Enter')
  await terminal.shows('Name?')
  terminal.type('fg', 'Enter')
  await waitFor(() => terminal.screen().endsWith('run ask') && terminal.isRaw())
  terminal.type('C-z')
  await waitFor(() => isStopped('asker') && terminal.screen().endsWith('ready>'))
  terminal.type('fg; echo "ask $?"', 'Enter')
  await waitFor(() => !isStopped('asker'))
  terminal.type('Ada', 'Enter')
  await terminal.shows('hello Ada\nask 0')
})

terminalTest(
  'a git hook gets only /dev/tty, or the terminal itself if it is interactive',
  async () => {
    const on = "on: { gitHook: 'pre-push' }"
    const project = createProject({
      ...WITH_STDIN,
      '.ops/a.ts': command(
        `${WHICH}; cat /dev/stdin > lines; read -rp 'Name? ' name </dev/tty 2>/dev/tty; echo "$name" > a`,
        on,
      ),
      '.ops/b.ts': command(
        `${WHICH}; read -rp 'Sure? ' reply; echo "$reply" > b`,
        `${on}, interactive: true`,
      ),
    })
    project.git('init', '-q')
    const terminal = openTerminal(project, 'echo refs | ops hooks run pre-push')
    await terminal.shows('Name?')
    await terminal.shows('streams ---')
    terminal.type('Ada', 'Enter')
    await terminal.shows('streams ttt\nSure?')
    terminal.type('quite', 'Enter')
    expect(await terminal.exitCode()).toBe(0)
    expect(['lines', 'a', 'b'].map(project.read)).toEqual(['refs\n', 'Ada\n', 'quite\n'])
  },
)

terminalTest('without the library a command gets pipes, and doctor says why', async () => {
  const project = createProject({ '.ops/a.ts': command(WHICH) })
  for (const part of ['bin', 'dist', 'package.json']) {
    cpSync(join(repository, part), project.path(`../copy/${part}`), { recursive: true })
  }
  project.write({ '../copy/node_modules/.keep': '' })
  for (const name of ['tsx', 'zx']) {
    symlinkSync(
      join(repository, 'node_modules', name),
      project.path(`../copy/node_modules/${name}`),
    )
  }
  const terminal = openTerminal(
    project,
    'node ../copy/bin/ops.js run a; node ../copy/bin/ops.js doctor',
  )
  await terminal.exitCode()
  expect(terminal.screen()).toMatch(/^streams ---\n[^]*node-pty cannot load: Cannot find module/)
})

terminalTest('a failure does not repeat the lines that the screen already shows', async () => {
  const project = createProject({
    '.ops/a.ts': command('printf "\\033[31m%s\\033[0m\\n" first second >&2; exit 3'),
    '.ops/quiet.ts': action('run: ({ $ }) => $`echo $((6 * 7)) >&2; false`.quiet()'),
  })
  const terminal = openTerminal(project, 'ops run a; ops run quiet')
  await terminal.exitCode()
  expect(terminal.screen()).toMatch(/^first\nsecond\nFAILED .*code 3\.\nThe whole log/)
  expect(terminal.screen()).toMatch(/code 1:\n42\n/)
})

terminalTest(
  'the log wraps at the width of the terminal only if the output went there',
  async () => {
    const project = createProject({ '.ops/a.ts': command('printf "%025d\\rX\\n" 0') })
    const line = 'ops run a; ops logs last > shown; ops run a --json; ops logs last > piped'
    expect(await openTerminal(project, line, { columns: 20 }).exitCode()).toBe(0)
    expect(project.read('shown')).toBe(`${'0'.repeat(20)}X0000\n`)
    expect(project.read('piped')).toBe(`X${'0'.repeat(24)}\n`)
  },
)

function psField(field: string, pid: string) {
  return execFileSync('ps', ['-o', `${field}=`, '-p', pid.trim()], { encoding: 'utf8' }).trim()
}

function parentOf(pid: string) {
  return Number(psField('ppid', pid))
}
