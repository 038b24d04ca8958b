import { randomBytes } from 'node:crypto'
import { existsSync, readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import {
  action,
  config,
  createProject,
  opsBin,
  start,
  type Project,
} from '../../support/project.js'

const SECRET = 'plum-7731-orchard'
const command = (text: string, fields = '') => action(`command: ${JSON.stringify(text)}, ${fields}`)

/** Runs a line of bash, so that its pipes and redirections are real ones. */
function shell(project: Project, line: string) {
  const script = `ops() { "${process.execPath}" "${opsBin}" "$@"; }; ${line}`
  return start('bash', ['--norc', '-c', script], { cwd: project.root }).done
}

test('stdin reaches only the action that was called, whole, and by name too', async () => {
  const bytes = randomBytes(3_000_000)
  const project = createProject({
    '.ops/ops.config.ts': config('stdin: true'),
    '.ops/a.ts': command('cat /dev/stdin > got', "needs: ['first']"),
    '.ops/first.ts': command('cat > taken'),
    '.ops/off.ts': command('cat', 'stdin: false'),
    '.ops/cached.ts': command('cat', "cache: { files: ['bytes'] }"),
    bytes,
  })
  const done = await shell(
    project,
    `ops run a < bytes && cmp got bytes && rm got && cat bytes | ops run a && cmp got bytes &&
     echo no | ops run off && echo one | ops run cached && echo two | ops run cached`,
  )
  expect(done).toMatchObject({ code: 0, stdout: 'one\ntwo\n', stderr: '' })
  expect(project.read('taken')).toBe('')
})

test('without the field stdin stays closed, and a person who pipes is told its name', async () => {
  const project = createProject({ '.ops/a.ts': command('cat') })
  const piped = await shell(project, 'echo data | ops run a')
  expect(piped).toMatchObject({
    code: 0,
    stdout: '',
    stderr: expect.stringContaining('"stdin: true"'),
  })
  const quiet = await shell(project, 'ops run a < /dev/null; echo {} | ops run a --inputs -')
  expect(quiet).toMatchObject({ code: 0, stderr: '' })
})

test('one destination gets stdout and stderr in order, and all that Node printed last', async () => {
  const project = createProject({
    '.ops/a.ts': command('for n in $(seq 300); do echo "out $n"; echo "err $n" >&2; done'),
    '.ops/exits.ts': command(`node -e "console.log('~'.repeat(2e6)); process.exit()"`),
    '.ops/quiet.ts': action("run({ $, log }) { log('logged'); return $`echo returned`.quiet() }"),
  })
  const line =
    'ops run a 2>&1 | cat; ops run a &> both; ops run exits > long; ops run quiet &> quiet'
  const { stdout } = await shell(project, line)
  const written = Array.from({ length: 300 }, (_, n) => `out ${n + 1}\nerr ${n + 1}\n`).join('')
  expect([stdout, project.read('both')]).toEqual([written, written])
  expect(project.read('long').length).toBe(2_000_001)
  expect(project.read('quiet')).toBe('logged\nreturned\n')
})

test('rawOutput is exact for a person, and a mask without it is a warning', async () => {
  const dump = Buffer.concat([Buffer.from(`password=${SECRET}\r\n`), Buffer.of(0, 255, 27, 10)])
  const project = createProject({
    '.ops/masked.ts': command('cat dump'),
    '.ops/raw.ts': command('cat dump', 'rawOutput: true'),
    '.ops/endless.ts': command('yes', 'rawOutput: true'),
    dump,
  })
  const masked = await shell(project, 'ops run masked > out')
  expect(masked.stderr).toContain('"rawOutput: true"')
  await shell(
    project,
    `ops run raw > file; ops run raw | cat > pipe; CI=1 ops run raw > ci-file
     CI=1 ops run raw | cat > ci-pipe; OPS_SESSION=s ops run raw > agent; ops run raw --json > json`,
  )
  const isExact = (file: string) => readFileSync(project.path(file)).includes(SECRET)
  const files = ['out', 'file', 'pipe', 'ci-file', 'ci-pipe', 'agent', 'json']
  expect(files.filter(isExact)).toEqual(['file', 'pipe', 'ci-file'])
  expect(readFileSync(project.path('pipe'))).toEqual(dump)
  expect(await shell(project, `ops run endless | head -1; grep -r ${SECRET} .ops`)).toMatchObject({
    stdout: 'y\n',
    stderr: '',
  })
})

test('with --exit-code, a reader that closes gives the status that it does in a shell', async () => {
  const project = createProject({
    '.ops/masked.ts': command('yes'),
    '.ops/raw.ts': command('yes', 'rawOutput: true'),
  })
  const line = 'for id in masked raw; do ops run $id --exit-code | head -1; echo $PIPESTATUS; done'
  expect(await shell(project, line)).toMatchObject({ stdout: 'y\n141\ny\n141\n', stderr: '' })
})

test.runIf(existsSync('/dev/full'))('a full disk ends the run with a message', async () => {
  const project = createProject({
    '.ops/endless.ts': command('yes'),
    '.ops/returns.ts': action("run: () => 'data'"),
  })
  for (const id of ['endless', 'returns']) {
    const { code, stderr } = await shell(project, `ops run ${id} > /dev/full`)
    expect([code, stderr]).toEqual([
      1,
      expect.stringMatching(/^Could not write to stdout.*ENOSPC.*\n$/),
    ])
  }
  expect(project.audit().map(({ event }) => event)).toEqual(['start', 'end', 'start', 'end'])
})

test('ops gen refuses rawOutput where stdout is data', async () => {
  const project = createProject({
    '.ops/a.ts': command('true', "rawOutput: true, outputFormat: 'json'"),
  })
  expect((await project.ops(['gen'])).stderr).toContain(
    '"outputFormat" does not go with "rawOutput"',
  )
})

test('a service keeps an open stdin', async () => {
  const project = createProject({
    '.ops/watcher.ts': command(
      'read -rt 0.2 || echo "read $?"; exec cat',
      "service: { ready: { log: 'read' } }",
    ),
    '.ops/a.ts': command('true', "needs: ['watcher']"),
  })
  // 142 is the status of a read that timed out. At the end of its input it is 1.
  expect(await project.ops(['run', 'a'])).toMatchObject({ code: 0, stdout: 'read 142\n' })
})

test('what a script prints and writes as its process exits is part of the run', async () => {
  const project = createProject({
    '.ops/it.ts': action(
      `run() {
        process.on('exit', () => {
          Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 300)
          writeFileSync('last', '')
          console.log('last words')
        })
        return 1
      }`,
      "import { writeFileSync } from 'node:fs'",
    ),
  })
  expect(await project.run('it')).toMatchObject({ ok: true, data: 1, logs: 'last words\n' })
  expect(project.exists('last')).toBe(true)
})

test.each([
  ["throw new Error('no such draft')", 1, 'no such draft'],
  ['process.exitCode = 4', 4, 'code 4'],
  ['process.exit(4)', 4, 'code 4'],
])('a listener for the exit of a script fails the run with %s', async (code, exitCode, text) => {
  const project = createProject({
    '.ops/it.ts': action(`run: () => (process.on('exit', () => { ${code} }), 'done')`),
  })
  expect(await project.run('it')).toMatchObject({
    data: 'done',
    exitCode,
    error: { code: 'FAILED', message: expect.stringContaining(text) },
  })
})

test('a command can open /dev/stdout though TMPDIR is missing', async () => {
  const project = createProject({ '.ops/it.ts': action("command: 'echo ok > /dev/stdout'") })
  const env = { TMPDIR: project.path('missing') }
  expect(await project.run('it', [], { env })).toMatchObject({ ok: true, data: 'ok\n' })
})
