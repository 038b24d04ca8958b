import { truncateSync } from 'node:fs'
import { expect, test } from 'vitest'
import { action, createProject, opsBin, start } from '../support/project.js'

test('a script larger than the memory is refused by gen, and stops no other action', async () => {
  const project = createProject({
    '.ops/huge.ts': '',
    '.ops/fine.ts': action("command: 'echo ran'"),
  })
  truncateSync(project.path('.ops/huge.ts'), 2 ** 32)
  const capped = (...words) => {
    const args = ['-c', 'ulimit -d 2097152 && exec "$@"', '-', process.execPath, opsBin, ...words]
    return start('bash', args, { cwd: project.root }).done
  }

  const gen = await capped('gen')
  expect([gen.code, gen.stderr]).toEqual([2, expect.stringContaining('huge.ts:1:1 is over 1 MB')])
  expect(await capped('run', 'fine')).toMatchObject({ code: 0, stdout: 'ran\n' })
})
