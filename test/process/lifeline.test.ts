import { spawnSync } from 'node:child_process'
import { readdirSync } from 'node:fs'
import { expect, test } from 'vitest'
import { lifeOf } from '../../tools/process/lifeline.js'
import { createProject, repository, start, waitFor } from '../support/project.js'

/** Its child outlives it, and must not keep the lifeline. */
const HOLDER = `
  import { spawn } from 'node:child_process'
  import { holdLifeline } from './tools/process/lifeline.ts'
  const name = holdLifeline(process.argv[1])
  spawn('/bin/sleep', ['2'], { stdio: 'ignore' })
  console.log(name)
  process.stdin.resume()`

test.each([
  ['a FIFO', process.env.PATH, 'dead'],
  ['a plain file, where no FIFO can be made', '/nowhere', 'unknown'],
])('tells a killed process from a living one by %s', async (_, PATH, fromElsewhere) => {
  const { root, path } = createProject()
  const words = ['--import=tsx', '--input-type=module', '-e', HOLDER, root]
  const holder = start(process.execPath, words, { cwd: repository, env: { PATH }, input: null })
  await waitFor(() => holder.output.stdout)
  const lifeline = holder.output.stdout.trim()
  expect(lifeOf(root, { lifeline })).toBe('alive')

  holder.child.kill('SIGKILL')
  await holder.done
  expect(lifeOf(root, { lifeline })).toBe('dead')

  // The third part of the name is the PID namespace.
  spawnSync('mv', [path(lifeline), path(lifeline.split('-').with(2, 'other').join('-'))])
  expect(lifeOf(root, { lifeline: readdirSync(root)[0] })).toBe(fromElsewhere)
})
