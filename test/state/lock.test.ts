import { spawn, spawnSync } from 'node:child_process'
import { readdirSync } from 'node:fs'
import { expect, onTestFinished, test } from 'vitest'
import { birthOf } from '../../tools/process/alive.js'
import { takeLock } from '../../tools/state/lock.js'
import { action, createProject, opsBin, start, waitFor } from '../support/project.js'

const NAMESPACE = ['-rpf', '--mount-proc', '--kill-child']
const hasNamespaces = spawnSync('unshare', [...NAMESPACE, 'true']).status === 0

test.runIf(hasNamespaces)(
  'exclusive holds against a container that mounts the checkout elsewhere, until it is killed',
  async () => {
    const project = createProject({
      '.ops/migrate.ts': action(
        `exclusive: true, command: 'echo "$WHO" >> order; [ "$WHO" = outside ] || sleep 60'`,
      ),
      '../mounted/empty': '',
    })
    const script = 'mount --bind . ../mounted && cd ../mounted && "$0" "$1" run migrate'
    const inside = start('unshare', [...NAMESPACE, 'sh', '-c', script, process.execPath, opsBin], {
      cwd: project.root,
      env: { WHO: 'inside' },
    })
    await waitFor(() => project.exists('order'))
    const outside = project.start(['run', 'migrate'], { env: { WHO: 'outside' } })
    await waitFor(() => outside.output.stderr.includes('waiting for another run'))
    expect(project.read('order')).toBe('inside\n')

    inside.child.kill('SIGKILL')
    expect((await outside.done).code).toBe(0)
    const { stdout } = await project.ops(['audit'])
    expect(stdout).toMatch(/never ended/)
    expect(readdirSync(project.path('.ops/.state/lifelines'))).toEqual([])
  },
)

test('a claim of the first release holds for as long as its process lives', async () => {
  const holder = spawn('sleep', ['60'])
  onTestFinished(() => void holder.kill())
  const { root } = createProject({
    [`.ops/.state/locks/a.${holder.pid}.${birthOf(holder.pid!)}.0a0b0c0d`]: '',
  })
  let hasWaited = false
  const release = await takeLock(root, 'a', { onWait: () => (hasWaited = holder.kill()) })
  release()
  expect(hasWaited).toBe(true)
})

test('a claim from another machine is never taken over, and its file is named', async () => {
  const lifeline = 'aaaaaa-bbbbbb-cccccc-7-123-dddddd'
  const claim = `.ops/.state/locks/a.7.123.0a0b0c0d.${lifeline}`
  const project = createProject({ [claim]: '', [`.ops/.state/lifelines/${lifeline}`]: '' })
  const advice: string[] = []
  const release = await takeLock(project.root, 'a', {
    onWait(text) {
      advice.push(text)
      project.remove(claim)
    },
  })
  release()
  expect(advice).toEqual([expect.stringContaining(`remove ${project.path(claim)}`)])
})
