import { truncateSync, utimesSync } from 'node:fs'
import { expect, test } from 'vitest'
import { pruneRunFiles } from '../../tools/state/prune.js'
import { newRunId } from '../../tools/state/run-id.js'
import { createProject } from '../support/project.js'
import { at } from './audit/history.js'

const HOUR_MS = 3_600_000

/** The file is sparse, so its size costs no disk. */
function addFile(project, name, { hours, megabytes = 0 }) {
  const file = `.ops/.state/${name.replace('*', newRunId())}`
  const time = new Date(Date.now() - hours * HOUR_MS)
  project.write({ [file]: '' })
  truncateSync(project.path(file), megabytes * 1024 * 1024)
  utimesSync(project.path(file), time, time)
  return file
}

test('removes the files of runs after 30 days, and nothing else', () => {
  const project = createProject()
  const add = (hours) => (name) => addFile(project, name, { hours })
  const old = ['logs/*.log', 'data/*.json', 'runs/*.json', `sessions/${'a'.repeat(32)}`].map(
    add(31 * 24),
  )
  const kept = [add(29 * 24)('logs/*.log'), ...['audit.jsonl', 'logs/notes.txt'].map(add(9999))]
  pruneRunFiles(project.root)
  expect([...old, ...kept].filter(project.exists)).toEqual(kept)
})

test('removes the oldest until 1 GB is left', () => {
  const project = createProject()
  const files = [2, 5, 3, 4].map((hours) =>
    addFile(project, 'logs/*.log', { hours, megabytes: 400 }),
  )
  pruneRunFiles(project.root)
  expect(files.map(project.exists)).toEqual([true, false, true, false])
})

test('keeps what was written in the last hour, whatever its size', () => {
  const project = createProject()
  const file = addFile(project, 'logs/*.log', { hours: 0.9, megabytes: 2000 })
  pruneRunFiles(project.root)
  expect(project.exists(file)).toBe(true)
})

test('sweeps at most once an hour', () => {
  const project = createProject({ '.ops/.state/.gitignore': '*' })
  pruneRunFiles(project.root)
  const file = addFile(project, 'logs/*.log', { hours: 9999 })
  pruneRunFiles(project.root)
  expect(project.exists(file)).toBe(true)
  at(Date.now() + 2 * HOUR_MS, () => pruneRunFiles(project.root))
  expect(project.exists(file)).toBe(false)
})

test('renews its stamp with each sweep', () => {
  const project = createProject()
  addFile(project, 'pruned', { hours: 2 })
  pruneRunFiles(project.root)
  const file = addFile(project, 'logs/*.log', { hours: 9999 })
  pruneRunFiles(project.root)
  expect(project.exists(file)).toBe(true)
})

test.each(['.ops/file', '.ops/.state', '.ops/.state/logs'])('copes with only a file %s', (file) => {
  expect(() => pruneRunFiles(createProject({ [file]: '' }).root)).not.toThrow()
})
