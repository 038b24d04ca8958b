import { expect, test } from 'vitest'
import { createProject } from '../../support/project.js'
import { imported } from './support.js'

const CLEAN = '{ "tasks": [{ "label": "été", "type": "shell", "command": "make" }] }'

test('the kind is told from the content, however the file was saved', async () => {
  const saved = `\ufeff// Ours\r\n${CLEAN.replace('}]', '/* last */},\r\n],')}\r\n`
  const [clean, messy] = await Promise.all(
    [CLEAN, saved].map((text) => imported({ 'notes.txt': text }, ['notes.txt'])),
  )
  expect(clean.ids).toEqual(['ete'])
  expect(messy.read('.ops/ete.ts')).toBe(clean.read('.ops/ete.ts'))
})

test.each([
  ['broken JSON', '{\r\n  "tasks": [\r\n    { "label" "x" }]}', /line 3, column 15/],
  ['UTF-16', Buffer.from(`\ufeff${CLEAN}`, 'utf16le'), /is not UTF-8/],
  ['another kind of file', '{ "compilerOptions": {} }', /has no "scripts", "tasks" or "actions"/],
  ['an old tasks.json', '{ "version": "0.1.0", "tasks": [] }', /Convert it to 2\.0\.0/],
  ['deep nesting', '['.repeat(100_000), /nested too deeply/],
  ['over 5 MB', CLEAN + ' '.repeat(6_000_000), /over 5 MB/],
  [
    'over 10,000 entries',
    JSON.stringify({ scripts: { ...Array(10_001).fill('true') } }),
    /more than 10,000 scripts/,
  ],
])('refuses %s, and writes nothing', async (_, content, message) => {
  const project = createProject({ 'in.json': content })
  const stderr = expect.stringMatching(message)
  expect(await project.ops(['import', 'in.json'])).toMatchObject({ code: 2, stderr })
  expect(project.exists('.ops')).toBe(false)
})

test('a file of an unknown kind is not called broken JSON', async () => {
  const project = createProject({ Procfile: 'web: node server.js\n' })
  const { code, stderr } = await project.ops(['import', 'Procfile'])
  expect([code, stderr]).toEqual([2, expect.stringContaining('is of no kind that ops reads. Name')])
})
