// outbox-v1/ holds a kept post in version 1 of its format. Never change it.
import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { serve } from '../support/http.js'
import { action, config, createProject } from '../support/project.js'

test('a kept post is still sent', async () => {
  const { url, requests } = await serve()
  const project = createProject({
    '.ops/ops.config.ts': config("notify: [{ urlSecret: 'HOOK', details: true }]"),
    '.ops/it.ts': action("command: 'true'"),
  })
  cpSync(join(import.meta.dirname, 'outbox-v1'), project.path('.ops/.state/outbox/HOOK'), {
    recursive: true,
  })
  await project.run('it', [], { env: { HOOK: url } })
  expect(requests.map(({ body }) => body)).toMatchObject([
    { ok: false, actionId: 'deploy', exitCode: 3, record: { inputs: { tag: 'v1' } } },
    { ok: true, actionId: 'it' },
  ])
})
