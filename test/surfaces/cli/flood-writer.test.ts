import { closeSync, openSync, readFileSync, writeSync } from 'node:fs'
import { expect, onTestFinished, test } from 'vitest'
import { FloodWriter } from '../../../tools/surfaces/cli/flood-writer.js'
import { createProject, waitFor } from '../../support/project.js'

test('the thread keeps the order, is done before the next task, and leaves a failed write to the stream', async () => {
  const path = createProject().path('screen')
  const fd = openSync(path, 'w')
  onTestFinished(() => closeSync(fd))
  const write = (chunk: Buffer) => writeSync(fd, chunk)
  const screen = { isTTY: true, fd, writableLength: 0, write } as unknown as typeof process.stdout
  const large = (letter: string) => Buffer.alloc(200_000, letter)
  const shown = () => readFileSync(path, 'latin1')
  const flood = new FloodWriter()

  for (let count = 0; count < 20; count++) expect(flood.take(screen, large('-'))).toBe(false)
  await waitFor(() => flood.take(screen, large('a')))
  expect(flood.take(screen, large('b'))).toBe(true)
  expect(flood.take(screen, Buffer.from('small'))).toBe(false)
  expect(shown()).toHaveLength(400_000)

  expect(flood.take({ ...screen, fd: -1 } as typeof screen, large('c'))).toBe(true)
  expect(flood.take(screen, large('d'))).toBe(true)
  await Promise.resolve()
  expect(shown() === ['a', 'b', 'c', 'd'].map(large).join('')).toBe(true)
  expect(flood.take({ ...screen, isTTY: false } as typeof screen, large('e'))).toBe(false)
})
