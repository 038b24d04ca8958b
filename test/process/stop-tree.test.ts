import { expect, onTestFinished, test } from 'vitest'
import { action, createProject, isAlive, opsBin, waitFor } from '../support/project.js'

const COUNTER = `
const fs = require('fs')
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {
  fs.appendFileSync('signals', signal + '\\n')
  setTimeout(() => { fs.writeFileSync('tidied', ''); process.exit(0) }, 700)
})
setInterval(() => {}, 1000)
fs.writeFileSync('pid', String(process.pid))`

async function startAndWait(project, options) {
  const run = project.start(['run', 'it', '--json'], options)
  await waitFor(() => project.exists('pid') && project.read('pid') !== '')
  return { ...run, pid: project.read('pid') }
}

test.each([
  ['a command', "command: 'node counter.cjs; true'"],
  ['a script', 'run: ({ $ }) => $`node counter.cjs`'],
  ['a detached child', 'run: ({ $ }) => $({ detached: true })`node counter.cjs`'],
  ['a nested ops', `command: ['node', ${JSON.stringify(opsBin)}, 'run', 'inner']`],
])('one Ctrl-C reaches %s once, and it has time to tidy up', async (_, body) => {
  const project = createProject({
    '.ops/it.ts': action(body),
    '.ops/inner.ts': action("command: 'node counter.cjs'"),
    'counter.cjs': COUNTER,
  })
  const { child, done, pid } = await startAndWait(project, { detached: true })

  process.kill(-child.pid, 'SIGINT')
  const { code, stdout } = await done

  expect([code, JSON.parse(stdout).error.code]).toEqual([130, 'CANCELLED'])
  expect(project.read('signals')).toBe('SIGINT\n')
  expect(project.exists('tidied')).toBe(true)
  expect(isAlive(pid)).toBe(false)
})

// macOS hides the variables of its own sh.
const linuxTest = test.runIf(process.platform === 'linux')

linuxTest(
  'a timeout kills what ignores the signal, left its group and lost its parent',
  async () => {
    const project = createProject({
      '.ops/it.ts': action("timeout: 1500, command: 'source escape.sh; sleep 100'"),
      // ops is held still until the child has escaped, so that a slow start cannot meet the timeout.
      'escape.sh':
        'kill -STOP $PPID; node escape.cjs; until [ -s pid ]; do sleep 0.02; done; kill -CONT $PPID',
      'escape.cjs': `const child = require('child_process').spawn('sh', ['-c', 'trap "" TERM; echo $$ >pid; exec sleep 100'], { detached: true, stdio: 'inherit' }); child.unref()`,
    })
    expect(await project.run('it')).toMatchObject({
      code: 124,
      error: { code: 'TIMEOUT' },
      exitCode: null,
    })
    expect(isAlive(project.read('pid'))).toBe(false)
  },
)

test('the script hears its signal and can still run commands, and the Result stays CANCELLED', async () => {
  const project = createProject({
    // The script writes the file itself: a command that wrote it could still be running when the
    // signal comes, and would fail the script before it tidies up.
    '.ops/it.ts': action(
      `async run({ $, signal }) {
      const aborted = new Promise((resolve) => signal.addEventListener('abort', resolve))
      writeFileSync('pid', String(process.pid))
      await aborted
      await $\`echo tidied\`
      return 'fine'
    }`,
      "import { writeFileSync } from 'node:fs'",
    ),
  })
  const { child, done } = await startAndWait(project)
  child.kill('SIGTERM')
  expect(JSON.parse((await done).stdout)).toMatchObject({
    ok: false,
    error: { code: 'CANCELLED' },
    logs: 'tidied\n',
  })
})

test('the tree ends when ops itself is killed', async () => {
  const project = createProject({
    '.ops/it.ts': action('run: ({ $ }) => $`node counter.cjs`'),
    'counter.cjs': COUNTER,
  })
  const { child, pid } = await startAndWait(project)

  child.kill('SIGKILL')
  await waitFor(() => !isAlive(pid))

  expect(project.read('signals')).toBe('SIGTERM\n')
  expect(project.exists('tidied')).toBe(true)
})

test('a failed run leaves nothing behind', async () => {
  const project = createProject({
    '.ops/it.ts': action("command: 'sleep 100 & echo $! > pid; exit 3'"),
  })
  expect(await project.run('it')).toMatchObject({ code: 1, exitCode: 3 })
  expect(isAlive(project.read('pid'))).toBe(false)
})

test.each([
  "command: 'sh daemon.sh & echo $! > pid'",
  'async run({ $ }) { await $`sh daemon.sh & echo $! > pid` }',
])('a daemon lives on, may still print, and does not hold the run open: %s', async (body) => {
  const project = createProject({
    '.ops/it.ts': action(body),
    'daemon.sh':
      'until [ -e go ]; do sleep 0.1; done; echo late; echo late >&2; touch survived; exec sleep 60',
  })
  expect((await project.run('it')).ok).toBe(true)
  const pid = Number(project.read('pid'))
  onTestFinished(() => void process.kill(pid, 'SIGKILL'))

  project.write({ go: '' })
  await waitFor(() => project.exists('survived'))
  expect(isAlive(pid)).toBe(true)
})
