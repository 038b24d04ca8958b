import { createHash } from 'node:crypto'
import fs from 'node:fs'
import { basename, join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { withAuditLog } from '../../../../tools/state/audit/log.js'
import { runsNewestFirst } from '../../../../tools/state/audit/pair.js'
import { AUDIT_FILE, AUDIT_INDEX } from '../../../../tools/state/audit/record.js'
import { findRunIn, pageOfRuns } from '../../../../tools/state/audit/runs.js'
import { statePath } from '../../../../tools/state/folder.js'
import { action } from '../../../support/project.js'
import { openTerminal, terminalTest } from '../../../support/terminal.js'
import { createHistory, fields } from '../history.js'

const SMALL = { segmentBytes: 4000 }

function lines(count, more = {}) {
  const refusal = () => fields({ time: '2026-01-31T09:30:00.000Z', event: 'refused', ...more })
  return Array.from({ length: count }, () => `${JSON.stringify(refusal())}\n`).join('')
}

/** A log of several segments, with its index. */
function indexed() {
  const history = createHistory({ [AUDIT_FILE]: lines(100) })
  const [log, index] = [history.path(AUDIT_FILE), join(statePath(history.root), AUDIT_INDEX)]
  const page = (filter, cursor?) =>
    withAuditLog(history.root, (opened) => pageOfRuns(opened, filter, cursor), SMALL)
  page({})
  return {
    ...history,
    log,
    index,
    page,
    files: (ending = '') =>
      fs
        .readdirSync(index)
        .filter((name) => name.endsWith(ending))
        .map((name) => join(index, name)),
    edit(change) {
      const { ctimeMs } = fs.statSync(log)
      const text = change(fs.readFileSync(log, 'utf8'))
      // A file's times move in ticks of some milliseconds.
      do fs.writeFileSync(log, text)
      while (fs.statSync(log).ctimeMs === ctimeMs)
    },
    expectRightAnswers() {
      const runs = [...runsNewestFirst(history.root)]
      const oldest = runs.at(-1)
      const find = (opened) => findRunIn(opened, oldest?.runId ?? 'absent')
      expect(withAuditLog(history.root, find, SMALL)).toEqual(oldest)
      for (const actionId of ['build', 'other']) {
        const expected = runs.filter((run) => run.actionId === actionId)
        expect(page({ actionId, limit: Infinity }).runs).toEqual(expected)
      }
    },
  }
}

const renameOne = (text) => text.slice(0, 5000) + text.slice(5000).replace('build', 'other')
const eachFile = (damage) => (history) => history.files().forEach(damage)

test.each(
  Object.entries({
    'the log was emptied': ({ log }) => fs.truncateSync(log),
    'the log was cut in a line': ({ log }) => fs.truncateSync(log, 9000),
    'the log was cut, and grew past its old size': ({ log, appendRaw }) => {
      fs.truncateSync(log, 9000)
      appendRaw(lines(100, { actionId: 'other' }))
    },
    'the log was moved away': ({ log }) => fs.renameSync(log, `${log}.1`),
    'the log was moved away, and another begun': ({ log, appendRaw }) => {
      fs.renameSync(log, `${log}.1`)
      appendRaw(lines(120, { actionId: 'other' }))
    },
    'the log was replaced by an edited copy, which grew': ({ log }) => {
      fs.writeFileSync(`${log}.new`, renameOne(fs.readFileSync(log, 'utf8')) + lines(1))
      fs.renameSync(`${log}.new`, log)
    },
    'a word was overwritten': ({ edit }) => edit(renameOne),
    'a line was removed, and the log grew': ({ edit }) =>
      edit((text) => text.replace(/.*\n/, '') + lines(5)),
    'the first release appended to the log': ({ appendRaw }) =>
      appendRaw(fs.readFileSync('test/compatibility/v1/audit.jsonl', 'utf8') + lines(20)),
    'the index was removed': ({ index }) => fs.rmSync(index, { recursive: true }),
    'a segment is missing': ({ files }) => fs.rmSync(files('.rows')[2]),
    'the ids are missing': ({ files }) => files('.names').forEach((file) => fs.rmSync(file)),
    'its files are half written': eachFile((file) => fs.truncateSync(file, 100)),
    'its files are empty': eachFile((file) => fs.truncateSync(file)),
    'its files were altered': eachFile((file) =>
      fs.writeFileSync(file, fs.readFileSync(file, 'latin1').replace('build', 'other'), 'latin1'),
    ),
    'another version wrote its files': eachFile((file) => {
      const body = Buffer.from('another layout')
      const checksum = createHash('sha1')
        .update(`0 ${basename(file)}\n`)
        .update(body)
        .digest()
      fs.writeFileSync(file, Buffer.concat([body, checksum]))
    }),
    'one segment stands in for another': ({ files }) =>
      files('.rows').forEach((file, _, all) => fs.copyFileSync(all[0], file)),
    'the index cannot be written': ({ index }) => {
      fs.rmSync(index, { recursive: true })
      fs.writeFileSync(index, '')
    },
  }),
)('answers rightly after %s', (_, change) => {
  const history = indexed()
  change(history)
  history.expectRightAnswers()
  history.expectRightAnswers()
})

test('comes round to a word that was overwritten in a log that also grew', () => {
  const history = indexed()
  history.edit((text) => renameOne(text) + lines(1))
  for (let reads = 0; reads < history.files('.rows').length / 2; reads++) {
    history.page({})
    history.appendRaw('\n')
  }
  history.expectRightAnswers()
})

test('parses only what is new, and keeps no file of a log that is gone', () => {
  const history = indexed()
  history.appendRaw(lines(30))
  const parse = vi.spyOn(JSON, 'parse')
  onTestFinished(() => parse.mockRestore())
  history.page({ actionId: 'absent' })
  const records = parse.mock.calls.filter(([text]) => text.includes('"event"'))
  expect(records.length).toBeLessThan(45)
  history.edit(() => '')
  history.page({})
  expect(fs.readdirSync(history.index)).toEqual(['manifest'])
})

test('a cursor keeps its place while the log grows, and is refused by another log', () => {
  const history = indexed()
  const { runs } = history.page({ limit: 20 })
  const { next } = history.page({ limit: 10 })
  history.appendRaw(lines(30))
  expect(history.page({ limit: 10 }, next).runs).toEqual(runs.slice(10))
  history.edit(() => lines(130))
  for (const cursor of [next, '', 'x']) expect(() => history.page({}, cursor)).toThrow(/first page/)
})

function bigHistory(megabytes) {
  const bulk = lines(10, { inputs: 'x'.repeat(100_000) }).repeat(megabytes)
  return createHistory({
    '.ops/build.ts': action("command: 'true'"),
    [AUDIT_FILE]: lines(1, { actionId: 'other' }) + bulk,
  })
}

test('commands that build the index at once agree, and say nothing of it in a pipe', async () => {
  const history = bigHistory(13)
  const asking = () => history.ops(['audit', '--action', 'other', '--json'])
  for (const answer of [...(await Promise.all([asking(), asking(), asking()])), await asking()]) {
    expect(answer).toMatchObject({ code: 0, stderr: '' })
    expect(JSON.parse(answer.stdout)).toMatchObject([{ actionId: 'other' }])
  }
  expect(fs.readdirSync(join(statePath(history.root), AUDIT_INDEX))).toContain('manifest')
})

terminalTest('a terminal is told of a long build, and of no other', async () => {
  const history = bigHistory(36)
  const terminal = openTerminal(history, 'export TERM=dumb; ops audit stats; ops audit stats')
  expect(await terminal.exitCode()).toBe(0)
  expect(terminal.screen().match(/Indexing the audit log/g)).toHaveLength(1)
})
