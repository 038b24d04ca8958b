import { once } from 'node:events'
import { existsSync, symlinkSync } from 'node:fs'
import { createServer } from 'node:http'
import { expect, onTestFinished, test } from 'vitest'
import { seatbeltProfile } from '../../tools/policy/sandbox.js'
import { findOnPath, testWith } from '../support/programs.js'
import { action, createProject, waitFor } from '../support/project.js'

const sandboxTest = testWith(
  findOnPath('bwrap') ?? findOnPath('sandbox-exec'),
  'Install bubblewrap: apt-get install bubblewrap',
)
const TRY =
  'for file in out/a inside ../outside .ops/.state/audit.jsonl; do (echo x >> $file) 2>/dev/null && echo $file; done; mktemp >/dev/null'

sandboxTest.each([
  [`sandbox: { write: ['out'] }, command: '${TRY}'`, ['out/a']],
  [`sandbox: { write: ['out', '\${env:UNSET}/'] }, run: ({ $ }) => $\`${TRY}\``, ['out/a']],
  [`sandbox: { write: ['.', 'out'] }, command: '${TRY}'`, ['out/a', 'inside']],
])('writes only where it may, and never to the audit log: %s', async (fields, writable) => {
  const project = createProject({ '.ops/it.ts': action(`outputFormat: 'lines', ${fields}`) })
  expect(await project.run('it')).toMatchObject({ ok: true, data: writable })
  expect([project.exists('out/a'), existsSync(project.path('../outside'))]).toEqual([true, false])
  expect(project.audit().map(({ confined }) => confined)).toEqual([true, true])
})

sandboxTest.runIf(process.platform === 'linux')(
  'says what to do when a command removes a folder that it may only write in',
  async () => {
    const removing = (line) =>
      action(`sandbox: { write: ['dist'] }, command: '${line} && touch dist/new'`)
    const advice = 'find dist -mindepth 1 -delete'
    const project = createProject({
      '.ops/removes.ts': removing('rm -rf dist && mkdir dist'),
      '.ops/empties.ts': removing(advice),
      'dist/old': '',
    })
    expect((await project.run('removes')).error.message).toContain(advice)
    expect([(await project.run('empties')).ok, project.exists('dist/new')]).toEqual([true, true])
  },
)

sandboxTest('reaches the network only if it may', async () => {
  let requests = 0
  const server = createServer((_, response) => response.end(String(++requests))).listen(
    0,
    '127.0.0.1',
  )
  onTestFinished(() => void server.close())
  await once(server, 'listening')
  const body = `run: async () => (await fetch('http://127.0.0.1:${server.address().port}')).text()`
  const project = createProject({
    '.ops/shut.ts': action(`sandbox: { network: false }, ${body}`),
    '.ops/open.ts': action(`sandbox: { network: true }, ${body}`),
  })
  expect((await project.run('shut')).ok).toBe(false)
  expect((await project.run('open')).data).toBe('1')
})

sandboxTest(
  'without the network, only Linux has a loopback of its own and socket files',
  async () => {
    const project = createProject({
      '.ops/it.ts': action(
        `sandbox: {}, async run() {
        const reaches = (...to) => once(connect(...to), 'connect').then(() => true, () => false)
        const own = createServer().listen(0, '127.0.0.1')
        const loopback = once(own, 'listening').then(() => reaches(own.address().port, '127.0.0.1'), () => false)
        return [await loopback, await reaches('socket')]
      }`,
        "import { once } from 'node:events'; import { connect, createServer } from 'node:net'",
      ),
    })
    const server = createServer().listen(project.path('socket'))
    onTestFinished(() => void server.close())
    await once(server, 'listening')
    expect((await project.run('it')).data).toEqual(Array(2).fill(process.platform === 'linux'))
  },
)

sandboxTest('a confined script still has time to tidy up when it is cancelled', async () => {
  const project = createProject({
    '.ops/it.ts': action(`sandbox: { write: ['out'] }, async run({ $ }) {
      try { await $\`touch out/started; sleep 60\` } finally { await $\`sleep 0.5; touch out/tidied\` } }`),
  })
  const { child, done } = project.start(['run', 'it'])
  await waitFor(() => project.exists('out/started'))
  child.kill('SIGINT')
  expect([(await done).code, project.exists('out/tidied')]).toEqual([130, true])
})

test.runIf(process.platform === 'linux')(
  'refuses the whole graph, with how to install it, where there is no sandbox',
  async () => {
    const project = createProject({
      '.ops/first.ts': action("command: ': > ran'"),
      '.ops/confined.ts': action("sandbox: {}, command: ': > ran'"),
      '.ops/it.ts': action("needs: ['first', 'confined'], command: ': > ran'"),
      'bin/.keep': '',
    })
    symlinkSync(findOnPath('bash'), project.path('bin/bash'))
    const { error } = await project.run('it', [], { env: { PATH: project.path('bin') } })
    expect([error.code, error.message, project.exists('ran')]).toEqual([
      'UNAVAILABLE',
      expect.stringContaining('apt-get install bubblewrap'),
      false,
    ])
  },
)

// Only a Mac can fail this: its bash keeps the text in /var/tmp.
sandboxTest.runIf(process.platform === 'darwin')('a here-document works', async () => {
  const project = createProject({ '.ops/it.ts': action("sandbox: {}, command: 'cat <<< text'") })
  expect((await project.run('it')).data).toBe('text\n')
})

test('a path stays text in the macOS profile', () => {
  const profile = seatbeltProfile({ write: ['/a") (allow default'], protect: '/s', network: false })
  expect(profile.split('\n').slice(3)).toEqual([
    '(allow file-write* (subpath "/dev") (subpath "/a\\") (allow default"))',
    '(allow file-write-data (literal "/private/var/tmp"))',
    expect.stringContaining('^/private/var/tmp/sh-thd'),
    '(deny file-write* (subpath "/s"))',
    '(deny network*)',
  ])
})
