// requests-v1/ holds requests in version 1 of their format, and their code. Never change it.
import { cpSync, readdirSync, readFileSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { minutesLater } from '../api/requests/support.js'
import { createProject } from '../support/project.js'

const STORED = join(import.meta.dirname, 'requests-v1')

test('a stored request still waits, is still denied, or still gives its Result', async () => {
  const project = createProject()
  const places = {
    'deploy.ts': '.ops/deploy.ts',
    'actions.json': '.ops/generated/actions.json',
    'tool.json': '.ops/generated/tools/deploy.json',
    requests: '.ops/.state/requests',
  }
  for (const [from, to] of Object.entries(places)) {
    cpSync(join(STORED, from), project.path(to), { recursive: true })
  }
  const names = readdirSync(join(STORED, 'requests')).sort()
  const first = JSON.parse(readFileSync(join(STORED, 'requests', names[0]), 'utf8'))
  const then = new Date(first.createdAt)
  for (const name of names) utimesSync(project.path(`${places.requests}/${name}`), then, then)
  const env = minutesLater(project, Math.round((then.getTime() - Date.now()) / 60_000))

  const listed = JSON.parse((await project.ops(['approvals', '--json'], { env })).stdout)
  expect(listed).toMatchObject([{ requestId: first.id, inputs: { tag: 'waits' } }])
  const call = (tag: string) => project.call('deploy', { tag }, { env })
  expect((await call('waits')).error.requestId).toBe(first.id)
  expect((await call('denied')).error.message).toContain('Their reason: too late')
  expect(await call('ran')).toMatchObject({ ok: true, data: 'shipped ran\n' })
})
