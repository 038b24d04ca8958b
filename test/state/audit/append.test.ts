import * as fs from 'node:fs'
import * as os from 'node:os'
import { expect, test, vi } from 'vitest'
import { recordsOldestFirst } from '../../../tools/state/audit/read.js'
import { AUDIT_FILE } from '../../../tools/state/audit/record.js'
import { start, waitFor } from '../../support/project.js'
import { createHistory } from './history.js'

// Both stay real, except for one call where a test says so.
vi.mock('node:fs', async (original) => {
  const real = await original()
  return { ...real, writeSync: vi.fn(real.writeSync) }
})
vi.mock('node:os', async (original) => {
  const real = await original()
  return { ...real, userInfo: vi.fn(real.userInfo) }
})

const stepsIn = ({ root }) => [...recordsOldestFirst(root)].map(({ step }) => step)

test('writes one line with every field, which only its owner can read', () => {
  const history = createHistory()
  const given = history.begin({ inputs: { note: 'a\n{"v":1}\r\n\x1b[2J' } })
  const [line, ...rest] = history.read(AUDIT_FILE).split('\n')
  expect(rest).toEqual([''])
  expect(JSON.parse(line)).toEqual({
    ...given,
    v: 1,
    time: expect.stringMatching(/^\d{4}-.*T.*Z$/),
    user: expect.stringMatching(/./),
    commit: null,
    pid: process.pid,
  })
  expect(fs.statSync(history.path(AUDIT_FILE)).mode & 0o777).toBe(0o600)
})

test('names a user without a passwd entry by number', async () => {
  // A process looks its user up once.
  vi.resetModules()
  const history = (await import('./history.js')).createHistory()
  os.userInfo.mockImplementationOnce(() => {
    throw new Error('uv_os_get_passwd returned ENOENT')
  })
  history.begin()
  expect(history.readJson(AUDIT_FILE).user).toBe(`uid ${process.getuid()}`)
})

test('parallel writers that all meet a torn line lose and mangle no record', async () => {
  const history = createHistory()
  history.begin({ step: 'old' })
  history.appendRaw('{"v":1,"time":"20')
  const args = history.writerArgs(`console.log('ready')
    process.stdin.on('end', () => {
      for (let index = 0; index < 40; index++) {
        const text = 'x'.repeat(index === 20 ? 1024 * 1024 : index * 200)
        append({ step: process.pid + '-' + index, inputs: { text } })
      }
    }).resume()`)
  const writers = Array.from({ length: 10 }, () => start(process.execPath, args, { input: null }))
  await waitFor(() => writers.every(({ output }) => output.stdout))
  for (const { child } of writers) child.stdin.end()
  await Promise.all(writers.map(({ done }) => done))

  const expected = writers.flatMap(({ child }) =>
    Array.from({ length: 40 }, (_, index) => `${child.pid}-${index}`),
  )
  expect(stepsIn(history).sort()).toEqual([...expected, 'old'].sort())
  expect(history.read(AUDIT_FILE).split('\n').filter(Boolean)).toHaveLength(402)
})

test('keeps a record when a line is torn just before it lands', () => {
  const history = createHistory()
  history.begin({ step: 'old' })
  fs.writeSync.mockImplementationOnce((...args) => {
    history.appendRaw('{"v":1,"inputs":')
    return fs.writeSync(...args)
  })
  history.begin({ step: 'new' })
  expect(stepsIn(history)).toEqual(['old', 'new'])
})

test('keeps a record that lacks only its newline', () => {
  const history = createHistory()
  history.begin({ step: 'old' })
  history.write({ [AUDIT_FILE]: history.read(AUDIT_FILE).trimEnd() })
  history.begin({ step: 'new' })
  expect(stepsIn(history)).toEqual(['old', 'new'])
})

test('fails on a short write, which costs no other record', async () => {
  const history = createHistory()
  history.begin({ step: 'old' })
  const args = history.writerArgs(`try { append({ inputs: 'x'.repeat(100_000) }) }
    catch (error) { console.log(error.code, error.message) }`)
  const limited = ['-c', 'ulimit -f 8 && exec "$@"', 'sh', process.execPath, ...args]
  const { stdout } = await start('sh', limited).done
  expect(stdout).toMatch(/^UNAVAILABLE .*only part of a record.*Free some disk space/)
  history.begin({ step: 'new' })
  expect(stepsIn(history)).toEqual(['old', 'new'])
})

test.each([
  ['the log is a folder', (history) => history.write({ [`${AUDIT_FILE}/file`]: '' })],
  ['the state folder is a file', (history) => history.write({ '.ops/.state': '' })],
  [
    'the log would discard it',
    (history) => {
      history.write({ '.ops/.state/.gitignore': '*' })
      fs.symlinkSync('/dev/null', history.path(AUDIT_FILE))
    },
  ],
])('says how to fix it when %s', (_, spoil) => {
  const history = createHistory()
  spoil(history)
  const message = expect.stringMatching(/audit\.jsonl cannot be written.*Make \.ops/)
  expect(history.begin).toThrow(expect.objectContaining({ code: 'UNAVAILABLE', message }))
})
