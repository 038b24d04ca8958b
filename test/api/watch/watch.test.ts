import { spawnSync } from 'node:child_process'
import { appendFileSync, existsSync, readdirSync, readFileSync, renameSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { freePorts } from '../../run/services/fixtures.js'
import { testWith } from '../../support/programs.js'
import {
  action,
  createProject,
  isAlive,
  opsBin,
  start,
  waitFor,
  workflow,
  type Files,
  type Project,
} from '../../support/project.js'
import { openTerminal, terminalTest } from '../../support/terminal.js'

/** Longer than a watch takes to see a change and say so. */
const NO_REACTION_MS = 400

const command = (line: string, fields = '') => action(`command: ${JSON.stringify(line)}, ${fields}`)

function committed(files: Files) {
  const project = createProject(files)
  project.git('init', '-qb', 'main')
  project.git('add', '-A')
  project.git('commit', '-qm', 'first')
  return project
}

function startWatch(project: Project, args: string[], input = '') {
  const { child, output, done } = project.start(['watch', ...args], { input })
  const count = (text: string) => output.stderr.split(text).length - 1
  const until = (condition: () => unknown) =>
    waitFor(condition, 20_000).catch(() => {
      throw new Error(`Never saw ${String(condition)} in:\n${output.stdout}\n${output.stderr}`)
    })
  return {
    child,
    output,
    done,
    count,
    until,
    started: () => until(() => count('Waiting') > 0),
    /** What it prints from the change until it waits again. */
    async after(change: () => unknown) {
      const [waits, out, err] = [count('Waiting'), output.stdout.length, output.stderr.length]
      await change()
      await until(() => count('Waiting') > waits)
      return { stdout: output.stdout.slice(out), stderr: output.stderr.slice(err) }
    },
    async ignores(change: () => unknown) {
      const before = output.stderr
      await change()
      await sleep(NO_REACTION_MS)
      expect(output.stderr).toBe(before)
    },
  }
}

test('follows saves, folders and branches, but not what git ignores, until Ctrl-C', async () => {
  const project = committed({
    '.ops/show.ts': command('cat src/a.txt; date +%N > report.txt'),
    '.gitignore': 'dist\n*.log\n',
    'src/a.txt': 'one\n',
    'dist/deep/out.js': '',
    'node_modules/left-pad/index.js': '',
  })
  project.git('switch', '-qc', 'other')
  project.write({ 'src/a.txt': 'other\n', 'lib/b.txt': '' })
  project.git('add', 'src', 'lib')
  project.git('commit', '-qm', 'second')
  project.git('switch', '-q', 'main')
  const watch = startWatch(project, ['show'])
  await watch.started()
  expect(watch.output.stdout).toBe('one\n')

  if (existsSync('/proc/self/fdinfo')) {
    const folder = `/proc/${watch.child.pid}/fdinfo`
    const lines = readdirSync(folder).map((fd) => readFileSync(`${folder}/${fd}`, 'utf8'))
    // The root, .ops and src.
    expect(lines.join('').match(/^inotify /gm)).toHaveLength(3)
  }
  await watch.ignores(() => {
    project.write({ 'dist/deep/out.js': 'x', 'src/x.log': '', 'src/.a.txt.swp': '', 'src/t': '' })
    project.remove('src/t')
    project.git('status')
  })

  for (const text of ['two\n', 'three\n']) {
    const atomic = await watch.after(() => {
      project.write({ 'src/a.txt.tmp': text })
      renameSync(project.path('src/a.txt.tmp'), project.path('src/a.txt'))
    })
    expect(atomic.stdout).toBe(text)
    expect(atomic.stderr).toContain('ops: src/a.txt changed. Running again.')
  }
  for (let round = 0; round < 2; round++) {
    const made = await watch.after(() => {
      if (round > 0) project.remove('src/new')
      project.write({ 'src/new/deep/c.txt': '' })
    })
    expect(made.stderr).toContain('src/new/deep/c.txt changed')
    await watch.after(() => project.write({ 'src/new/deep/c.txt': 'x' }))
  }
  const moved = await watch.after(() => renameSync(project.path('src/new'), project.path('../new')))
  expect(moved.stderr).toContain('src/new/deep/c.txt changed')

  expect((await watch.after(() => project.git('switch', '-qf', 'other'))).stdout).toBe('other\n')
  await watch.after(() => project.write({ '.gitignore': '*.log\n' }))
  await watch.after(() => project.write({ 'dist/deep/out.js': 'y' }))
  for (let round = 0; round < 2; round++) await watch.after(() => project.write({ z: '' }))

  watch.child.kill('SIGINT')
  expect((await watch.done).code).toBe(130)
  expect(watch.output.stderr).not.toMatch(/Warning|in a row/)
  expect(project.audit().filter(({ event }) => event === 'end')).toHaveLength(
    watch.count('Waiting'),
  )
})

test('a save during each of several runs gives one more run, and the last one is seen', async () => {
  const project = committed({
    '.ops/slow.ts': command('cat a.txt; until rm ../go 2>/dev/null; do sleep 0.02; done'),
    'a.txt': '0\n',
    '../go': '',
  })
  const watch = startWatch(project, ['slow'])
  await watch.started()
  project.write({ 'a.txt': '1\n' })
  for (const number of [1, 2, 3, 4]) {
    await watch.until(() => watch.output.stdout.endsWith(`${number}\n`))
    if (number < 4) {
      project.write({ 'a.txt': 'half' })
      project.write({ 'a.txt': `${number + 1}\n` })
    }
    project.write({ '../go': '' })
  }
  await watch.until(() => watch.count('Waiting') === 2)
  expect(watch.output.stdout).toBe('0\n1\n2\n3\n4\n')
})

test('a formatter settles, and a file that each run writes is named and left out', async () => {
  const project = committed({
    '.ops/format.ts': command('echo ran; sed -i "s/  */ /g" a.txt; echo x >> stamp.txt'),
    'a.txt': 'a   b\n',
    'stamp.txt': '',
  })
  const watch = startWatch(project, ['format'])
  await watch.started()
  expect(watch.output.stdout).toBe('ran\nran\n')
  expect(watch.output.stderr).toContain('ops: stamp.txt changed in 2 runs in a row')

  expect((await watch.after(() => project.write({ 'a.txt': 'c   d\n' }))).stdout).toBe('ran\nran\n')
  expect((await watch.after(() => project.write({ 'a.txt': 'e f\n' }))).stdout).toBe('ran\n')
  expect(watch.count('in a row')).toBe(1)
})

test.each([
  ['outside git', '', 1],
  ['among its globs', "watch: ['**']", 5],
])('a run that makes a file of a new name each time comes to rest %s', async (_, fields, runs) => {
  const project = createProject({
    '.ops/report.ts': command('echo ran; rm -f report-*; touch report-$$', fields),
  })
  const watch = startWatch(project, ['report'])
  await watch.started()
  expect(watch.output.stdout).toBe('ran\n'.repeat(runs))
})

test('goes by watch, then cache.files, and outlives a failing or broken script, outside git', async () => {
  const script = (fields: string, line = 'echo "$INPUT_WORD"') =>
    command(line, `inputs: { word: { type: 'string', description: 'A word' } }, ${fields}`)
  const project = createProject({
    '.ops/say.ts': 'export default {{',
    'app/(shop)/a.ts': '',
    'docs/a.md': '',
  })
  const watch = startWatch(project, ['say', '--inputs', '-'], '{ "word": "hello" }')
  await watch.started()
  expect(watch.output.stderr).toContain('INVALID_DEFINITION')

  const globs = "watch: ['app/(shop)/**', 'later/*.ts', '!**/*.gen.ts']"
  const cache = "cache: { files: ['docs'], outputs: ['docs/out/**'] }"
  const mended = await watch.after(() => project.write({ '.ops/say.ts': script(globs) }))
  expect(mended.stdout).toBe('hello\n')
  await watch.ignores(() =>
    project.write({
      'docs/a.md': 'x',
      'app/(shop)/b.gen.ts': '',
      '.ops/other.ts': command('true'),
    }),
  )
  expect((await watch.after(() => project.write({ 'app/(shop)/a.ts': 'x' }))).stdout).toBe(
    'hello\n',
  )
  await watch.after(() => project.write({ 'later/a.ts': '' }))

  const failing = await watch.after(() => project.write({ '.ops/say.ts': script(cache, 'false') }))
  expect(failing.stderr).toMatch(/say failed in .* Waiting for a change in docs\./)
  await watch.ignores(() => project.write({ 'app/(shop)/a.ts': 'y', 'docs/out/a.html': '' }))
  await watch.after(() => project.write({ 'docs/a.md': 'y' }))
})

test('ends at once where no change of a file could help', async () => {
  const project = createProject({
    '.ops/ask.ts': command('true', 'confirm: true'),
    '.ops/job.ts': command('true', "callers: ['ci']"),
  })
  const ends = await Promise.all(
    [['asc'], ['ask', '--nope'], ['ask'], ['job'], ['ask', '--plan']].map((args) =>
      project.ops(['watch', ...args]),
    ),
  )
  expect(ends.map(({ code }) => code)).toEqual([2, 2, 3, 3, 2])
  expect(ends[0]?.stderr).toContain('Did you mean "ask"?')
})

// A user namespace has a limit of its own, so no other process is short of watches.
const WITH_ONE_WATCH = [
  '-Ur',
  'sh',
  '-c',
  'echo 1 > /proc/sys/user/max_inotify_watches && "$@"',
  '-',
]
const limitedTest = testWith(
  spawnSync('unshare', [...WITH_ONE_WATCH, 'true']).status === 0 ? 'unshare' : undefined,
  'It needs Linux with user namespaces.',
)

limitedTest('says what to do when the system has no watches left', async () => {
  const { root } = createProject({ '.ops/say.ts': command('echo ran') })
  const argv = [...WITH_ONE_WATCH, process.execPath, opsBin, 'watch', 'say']
  expect(await start('unshare', argv, { cwd: root }).done).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('fs.inotify.max_user_watches') as string,
  })
})

test('ops gen refuses globs that can match nothing, with their line', async () => {
  const project = createProject({
    '.ops/a.ts': command('true', "watch: ['src', '../lib/**']"),
    '.ops/b.ts': command('true', "watch: ['!dist']"),
  })
  const { code, stderr } = await project.ops(['gen'])
  expect(code).toBe(2)
  expect(stderr).toMatch(/\.ops\/a\.ts:4:\d+ "\.\.\/lib\/\*\*" is not below the root/)
  expect(stderr).toMatch(/\.ops\/b\.ts:4:\d+ "watch" only excludes/)
})

test('restarts a workflow of services on the same port, also after a crash', async () => {
  const [port] = await freePorts(1)
  const server = (text: string) =>
    `const fs = require('fs'); fs.writeFileSync('../pid', String(process.pid))
     setInterval(() => fs.appendFileSync('server.out', 'x'), 50)
     require('http').createServer((_, res) => res.end('${text}')).listen(${port}, '127.0.0.1')`
  const project = committed({
    '.ops/api.ts': command('exec node server.cjs', `service: { ready: { port: ${port} } }`),
    '.ops/dev.ts': workflow("steps: { api: { uses: 'api' } }"),
    'server.cjs': server('one'),
  })
  const watch = startWatch(project, ['dev'])
  const answers = async (text: string, starts: number) => {
    await watch.until(() => watch.count('dev is ready') === starts)
    expect(await (await fetch(`http://127.0.0.1:${port}`)).text()).toBe(text)
  }
  await answers('one', 1)
  for (const [index, text] of ['two', 'three'].entries()) {
    project.write({ 'server.cjs': server(text) })
    await answers(text, index + 2)
  }
  await watch.after(() => appendFileSync(project.path('server.cjs'), '{{'))
  project.write({ 'server.cjs': server('four') })
  await answers('four', 4)

  watch.child.kill('SIGINT')
  expect((await watch.done).code).toBe(130)
  expect(isAlive(project.read('../pid'))).toBe(false)
  expect(watch.count('server.cjs changed. Restarting.')).toBe(3)
})

terminalTest('asks for a missing input once, and for approval before each run', async () => {
  const project = createProject({
    '.ops/ship.ts': command(
      'echo "shipped $INPUT_TO"',
      "confirm: true, inputs: { to: { type: 'string', description: 'Where to', required: true } }",
    ),
  })
  const terminal = openTerminal(project, 'ops watch ship')
  await terminal.shows('Where to')
  terminal.type('mars', 'Enter')
  await terminal.shows('Approve?')
  terminal.type('n', 'Enter')
  await terminal.shows('Waiting')
  project.write({ 'a.txt': '' })
  await waitFor(() => terminal.screen().split('Approve?').length === 3)
  terminal.type('y', 'Enter')
  await terminal.shows('shipped mars')
  await terminal.shows('ship succeeded')
  terminal.type('C-c')
  expect(await terminal.exitCode()).toBe(130)
})

test('a workflow for staged files sees what is saved, and does not start itself again', async () => {
  const project = committed({
    '.ops/check.ts': workflow(
      `steps: { show: { staged: { files: '*.txt' }, command: 'cat "$@"' } }`,
    ),
    'a.txt': 'one\n',
  })
  const watch = startWatch(project, ['check'])
  await watch.started()
  const { stdout, stderr } = await watch.after(() => project.write({ 'a.txt': 'saved\n' }))
  expect(stdout + stderr).toContain('[show] saved')
  expect(watch.count('Running again')).toBe(1)
  watch.child.kill('SIGINT')
  await watch.done
})
