import { expect, test } from 'vitest'
import { action, config, workflow } from '../../support/project.js'
import { serviceProject } from './fixtures.js'

const ENV = `inputs: { env: { type: 'environment', description: 'Where to', default: 'dev' } },`
const SERVICE = `secrets: ['DB_PASSWORD'], service: { ready: { log: '^up' } },
  command: 'echo "$DB_PASSWORD" >> started; echo "up $DB_PASSWORD"; sleep 120'`
const configWith = (prodSource: string) => ({
  '.ops/ops.config.ts': config(`environments: {
    dev: { secretSources: { DB_PASSWORD: 'echo fetch >> started; echo dev-f9Xk2mQ7' } },
    prod: { confirm: true, secretSources: { DB_PASSWORD: '${prodSource}' } },
  }`),
})

test('a service is shared only within its environment, and its holder keeps what was fetched', async () => {
  const project = serviceProject({
    ...configWith('echo prod-vLp4Zq81'),
    '.ops/tunnel.ts': action(SERVICE),
    '.ops/stack.ts': workflow(`${ENV} steps: { a: { uses: 'tunnel' } }`),
    '.ops/query.ts': action(`${ENV} needs: ['tunnel'], command: 'true'`),
  })
  const { logs } = await project.service(['start', 'stack'])
  expect(logs).toContain('up ***')
  await project.run('query')
  await project.run('query', ['--env=prod', '--yes'])
  await project.service(['restart', 'tunnel'])
  const started = project
    .read('started')
    .split('\n')
    .filter((line) => line !== 'fetch')
  expect(started).toEqual(['dev-f9Xk2mQ7', 'prod-vLp4Zq81', 'dev-f9Xk2mQ7', ''])
  expect((await project.ops(['service', 'list'])).stdout).toContain('tunnel in dev')
})

test('a restart needs the approval of its environment, and a source that fails leaves it up', async () => {
  const project = serviceProject({
    ...configWith('cat password'),
    password: 'prod-vLp4Zq81',
    '.ops/tunnel.ts': action(`${ENV} ${SERVICE}`),
  })
  const { runId } = await project.service(['start', 'tunnel', '--env=prod', '--yes'])
  expect((await project.ops(['service', 'restart', 'tunnel'])).stderr).toContain(
    'CONFIRMATION_REQUIRED',
  )
  project.remove('password')
  project.write({ '.ops/tunnel.ts': action(`${ENV} ${SERVICE}`, '// Edited.') })
  expect((await project.ops(['service', 'restart', 'tunnel', '--yes'])).stderr).toContain(
    'MISSING_SECRET',
  )
  expect([...(await project.service(['list']))]).toMatchObject([{ runId, environment: 'prod' }])
})
