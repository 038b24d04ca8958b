import { expect, test } from 'vitest'
import { logFileOf, RunLog } from '../../tools/state/run-log.js'
import { createProject } from '../support/project.js'

test('a capped log keeps its first lines and its newest ones whole, and says where it was cut', () => {
  const project = createProject()
  const log = new RunLog(project.root, 'run', 100_000)
  for (let line = 0; line < 50_000; line += 100) {
    log.write(Buffer.from(Array.from({ length: 100 }, (_, index) => `${line + index}\n`).join('')))
  }
  log.takeBack('finished')
  log.write(Buffer.from('last\n'))
  log.close()

  const text = project.read(logFileOf('run'))
  expect(text.length).toBeLessThanOrEqual(100_000)
  const [start, end, ...more] = text.split(/\[.*removed.*\]\n/).map((part) => part.split('\n'))
  expect(more).toEqual([])
  expect(start.slice(0, -1)).toEqual(Array.from(start.slice(1), (_, index) => String(index)))
  expect(end.splice(-2)).toEqual(['last', ''])
  expect(end.length).toBeGreaterThan(8000)
  expect(end).toEqual(end.map((_, index) => String(49_999 - end.length + index)))
})
