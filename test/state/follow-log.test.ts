import { expect, test } from 'vitest'
import { SERVICE_LOG_BYTES } from '../../tools/state/cut-log.js'
import { followLog } from '../../tools/state/follow-log.js'
import { logFileOf, RunLog } from '../../tools/state/run-log.js'
import { createProject, waitFor } from '../support/project.js'

function follow() {
  const project = createProject()
  const log = new RunLog(project.root, 'run', SERVICE_LOG_BYTES)
  let hasEnded = false
  let text = ''
  const reading = (async () => {
    const chunks = followLog(project.path(logFileOf('run')), () => hasEnded)
    for await (const chunk of chunks) text += chunk.toString()
  })()
  return {
    log,
    write: (more: string) => log.write(Buffer.from(more)),
    shows: (end: string) => waitFor(() => text.endsWith(end)),
    async end() {
      log.close()
      hasEnded = true
      await reading
      return text
    },
  }
}

test('gives a line again that was drawn again, and the unfinished line at the end', async () => {
  const { log, write, shows, end } = follow()
  write('first\n10 of 100\n')
  await shows('100\n')
  log.takeBack('finished')
  write('done\n')
  log.showDraft(Buffer.from('waiting'))
  await shows('waiting')
  write('last')
  expect(await end()).toBe('first\n10 of 100\ndone\nwaiting\nlast')
})

test('neither repeats nor loses a line when the log is cut', async () => {
  const { write, shows, end } = follow()
  const lines = Array.from({ length: 34_000 }, (_, index) => `${String(index).padStart(1023)}\n`)
  for (const line of lines.slice(0, 32_000)) write(line)
  await shows(' 31999\n')
  for (const line of lines.slice(32_000)) write(line)
  expect((await end()) === lines.join('')).toBe(true)
})
