import { chmodSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import {
  action,
  config,
  createProject,
  generatedProject,
  workflow,
  type Project,
} from '../../support/project.js'
import { connect } from '../../surfaces/mcp/clients.js'

const SECRET = 'f9Xk2mQ7vLp4'
const ENV = `inputs: { env: { type: 'environment', description: 'Where to', default: 'dev' } },`
/** The value is written backwards, so that no file holds it. */
const SOURCE = `'echo fetch >> ran; echo ${[...SECRET].reverse().join('')} | rev'`
const USES = `secrets: ['DB_PASSWORD'], command: 'echo use >> ran; echo "$DB_PASSWORD"; echo "$DB_PASSWORD" | rev > got'`
const got = (project: Project) => [...project.read('got').trim()].reverse().join('')
const withSource = (command: string, more = '') => ({
  '.ops/ops.config.ts': config(`secretSources: { DB_PASSWORD: ${command} }, ${more}`),
  '.ops/use.ts': action(USES),
})

test('runs once in a call, only for an action that declares the name, and its value is masked and never stored', async () => {
  const project = createProject({
    ...withSource(SOURCE),
    '.ops/again.ts': action(USES),
    '.ops/other.ts': action(`command: 'echo "other$DB_PASSWORD" >> ran'`),
    '.ops/all.ts': workflow(
      `steps: { first: { uses: 'other' }, a: { uses: 'use', needs: ['first'] }, b: { uses: 'use', needs: ['first'] } }`,
    ),
  })
  await project.ops(['other'])
  await project.ops(['all', '--plan'])
  await project.ops(['doctor'])
  const { stdout, stderr, code } = await project.ops(['all', 'again'])
  expect(code).toBe(0)
  expect(project.read('ran')).toBe('other\nfetch\nother\nuse\nuse\nuse\n')
  expect(got(project)).toBe(SECRET)
  expect(stdout).toContain('***')
  const files = readdirSync(project.root, { recursive: true, withFileTypes: true }).filter(
    (entry) => entry.isFile(),
  )
  const stored = files.map((file) => readFileSync(join(file.parentPath, file.name), 'latin1'))
  expect([stdout, stderr, ...stored].join()).not.toContain(SECRET)
})

test('runs only after the gate and the approval', async () => {
  const project = await generatedProject({
    '.ops/ops.config.ts': config(`environments: {
      dev: { callers: ['cli'], secretSources: { DB_PASSWORD: ${SOURCE} } },
      prod: { confirm: true, secretSources: { DB_PASSWORD: ${SOURCE} } },
    }`),
    '.ops/use.ts': action(`${ENV} agentTool: true, ${USES}`),
  })
  expect((await project.call('use', { env: 'dev' })).error?.code).toBe('DENIED')
  expect((await project.call('use', { env: 'prod' })).error?.code).toBe('CONFIRMATION_REQUIRED')
  expect(project.exists('ran')).toBe(false)
})

test('does not run for a step that is skipped', async () => {
  const project = createProject({
    ...withSource(SOURCE),
    '.ops/maybe.ts': workflow(
      `inputs: { go: { type: 'boolean', description: 'Go' } }, steps: { a: { uses: 'use', if: ({ inputs }) => inputs.go === true } }`,
    ),
  })
  await project.run('maybe')
  expect(project.exists('ran')).toBe(false)
  await project.run('maybe', ['--go'])
  expect(got(project)).toBe(SECRET)
})

test("a variable that is set wins over the top-level source, but not over an environment's", async () => {
  const project = createProject({
    ...withSource(
      `'echo top'`,
      `environments: { dev: {}, prod: { envFile: '.env.prod', env: { STAGE: 'live' }, secretSources: { DB_PASSWORD: 'echo "$STAGE $VAULT_ADDR $VAULT_TOKEN"', DSN: 'echo live' } } }`,
    ),
    '.env.prod': 'VAULT_ADDR=there\nDB_PASSWORD=file\n',
    '.ops/use.ts': action(`${ENV} ${USES.replace('| rev', '$DSN $VAULT_TOKEN | rev')}`),
  })
  const env = { DB_PASSWORD: 'shell', VAULT_TOKEN: 'mine', DSN: 'local' }
  await project.run('use')
  expect(got(project)).toBe('top')
  await project.run('use', [], { env })
  expect(got(project)).toBe('shell local')
  await project.run('use', ['--env=prod'], { env })
  expect(got(project)).toBe('live there mine')
})

test("an environment's env and envFile may be built from what is fetched", async () => {
  const project = createProject({
    ...withSource(
      SOURCE,
      `environments: { dev: { envFile: '.env.dev', env: { A: 'a:\${env:DB_PASSWORD}' } } }`,
    ),
    '.env.dev': 'B=b:${DB_PASSWORD}\n',
    '.ops/use.ts': action(`${ENV} secrets: ['DB_*'], command: 'echo $A $B | rev > got'`),
  })
  expect((await project.ops(['use'])).stderr).toBe('')
  expect(got(project)).toBe(`a:${SECRET} b:${SECRET}`)
})

test.each([
  [
    `'echo ${SECRET}; echo "sealed, and ${SECRET}" >&2; exit 2'`,
    'exited with code 2:\nsealed, and ***',
  ],
  [`['no-such-manager', 'read']`, 'needs the program "no-such-manager"'],
  [`'false | cat'`, 'exited with code 1'],
  [`'true'`, 'use needs DB_PASSWORD'],
  [`'yes'`, 'more than 128 KiB'],
  [`'head -c 4 /dev/zero'`, 'bytes that no variable can hold'],
])('%s is MISSING_SECRET, before anything has run', async (command, words) => {
  const project = createProject({
    ...withSource(command),
    '.ops/all.ts': workflow(
      `steps: { first: { command: 'touch ran' }, a: { uses: 'use', needs: ['first'] } }`,
    ),
  })
  const { error } = await project.run('all')
  expect(error?.code).toBe('MISSING_SECRET')
  expect(error?.message).toContain(words)
  expect(error?.message).not.toContain(SECRET)
  expect(project.exists('ran')).toBe(false)
})

test.each([`['manager']`, `'manager'`])(
  "%s never comes from node_modules/.bin or the config's path",
  async (command) => {
    const folders = ['node_modules/.bin', 'tools', '.', '../system']
    const project = createProject({
      ...withSource(
        command,
        `path: ['tools'], environments: { dev: { env: { PATH: 'tools:\${env:PATH}' } } }`,
      ),
      '.ops/use.ts': action(`${ENV} ${USES}`),
    })
    for (const folder of folders) {
      project.write({ [`${folder}/manager`]: `#!/bin/sh\necho ${folder}\n` })
      chmodSync(project.path(`${folder}/manager`), 0o755)
    }
    const first = folders.map((folder) => (folder === '.' ? folder : project.path(folder)))
    await project.run('use', [], { env: { PATH: [...first, process.env.PATH].join(':') } })
    expect(got(project)).toBe('../system')
  },
)

test('does not run before a question that comes only in mid-flow', async () => {
  const project = createProject({
    '.ops/ops.config.ts': config(
      `environments: { dev: {}, prod: { confirm: true, secretSources: { DB_PASSWORD: ${SOURCE} } } }`,
    ),
    '.ops/use.ts': action(`${ENV} ${USES}`),
    '.ops/each.ts': workflow(`steps: { a: { uses: 'use', matrix: { env: ['prod'] } } }`),
  })
  expect((await project.run('each')).ok).toBe(false)
  expect(project.exists('ran')).toBe(false)
  await project.run('each', ['--yes'])
  expect(project.read('ran')).toBe('fetch\nuse\n')
})

test('a new value misses the cache, and a plan takes it to be the same', async () => {
  const project = createProject({
    ...withSource(`'cat password'`),
    password: 'first-f9Xk2mQ7',
    'input.txt': '',
    '.ops/use.ts': action(`cache: { files: ['input.txt'] }, ${USES}`),
  })
  await project.run('use')
  await project.run('use')
  project.write({ password: 'second-vLp4Zq81' })
  expect((await project.ops(['use', '--plan'])).stdout).toContain(
    'hit, as it is before the source of DB_PASSWORD has run',
  )
  await project.run('use')
  expect(project.read('ran')).toBe('use\nuse\n')
})

test('a server runs no source whose script has changed since it started, and keeps no value', async () => {
  const project = await generatedProject({
    ...withSource(`['sh', 'get.sh']`),
    'get.sh': `echo fetch >> ran; echo ${SECRET}`,
    '.ops/use.ts': action(`agentTool: true, ${USES}`),
  })
  const { call } = await connect('v1', project)
  for (const round of [1, 2])
    expect(await call('use'), `call ${round}`).toMatchObject({ data: '***\n' })
  project.write({ 'get.sh': 'env >> ran' })
  expect(await call('use')).toMatchObject({ error: { code: 'CONFIRMATION_REQUIRED' } })
  expect(project.read('ran')).toBe('fetch\nuse\nfetch\nuse\n')
})
