import { describe, expect, test } from 'vitest'
import { serve } from '../support/http.js'
import {
  action,
  config,
  createProject,
  generatedProject,
  opsBin,
  workflow,
} from '../support/project.js'

const ENV = `inputs: { env: { type: 'environment', description: 'Where to', default: 'dev' } },`
const REQUIRED = ENV.replace("default: 'dev'", 'required: true')
const CONFIG = {
  '.ops/ops.config.ts': config(`environments: {
    dev: { env: { REGION: 'local' } },
    staging: { env: { REGION: 'us' }, callers: ['cli'] },
    prod: { env: { REGION: 'eu' }, confirm: true },
  }`),
}
const note = (name: string) => `command: 'echo "${name} $REGION $INPUT_ENV" | xargs >> ran',`
const lines = (text: string) => text.trim().split('\n')

describe('variables', () => {
  test("an environment's env and files beat the shell, which beats other files", async () => {
    const project = createProject({
      '.ops/ops.config.ts': config(`envFile: '.env', environments: {
        dev: { envFile: '.env.dev', env: { A: 'env', FROM_FILE: '\${env:B}!', CACHE_KEY: 'development' } },
      }`),
      '.env': 'A=base\nB=base\nC=base\nD=base\nURL=${A}.${B}\n',
      '.env.dev': 'A=file\nB=file\nLIST=file:${LIST}\n',
      '.ops/print.ts': action(
        `${ENV} command: 'echo $A $B $C $D $URL $LIST $FROM_FILE $CACHE_KEY'`,
      ),
    })
    const env = { A: 'shell', B: 'shell', C: 'shell', LIST: 'shell' }
    const { stdout, stderr } = await project.ops(['print'], { env })
    expect(stdout + stderr).toBe('env file shell base env.file file:shell file! development\n')
  })

  test("says that an environment's file is missing, and masks the secrets of every other", async () => {
    const project = createProject({
      '.ops/ops.config.ts': config(
        `environments: { dev: { envFile: '.env.dev' }, prod: { envFile: '.env.prod' } }`,
      ),
      '.env.prod': 'API_TOKEN=f9Xk2mQ7vLp4\n',
      '.ops/print.ts': action(`${ENV} command: 'cut -d= -f2 .env.prod'`),
    })
    const { stdout, stderr } = await project.ops(['print'])
    expect(stderr).toContain("the environment's envFile .env.dev is missing")
    expect(stdout).toBe('***\n')
  })

  test('a value that is made of a secret reaches only an action that declares one of the two', async () => {
    const print = `command: 'printf %s "$DSN" > "$0.txt"'`
    const project = createProject({
      '.ops/ops.config.ts': config(
        `environments: { dev: { env: { DSN: 'as \${env:DEV_PASSWORD}' } } }`,
      ),
      '.ops/declares.ts': action(`${ENV} secrets: ['DSN'], ${print}`),
      '.ops/other.ts': action(`${ENV} ${print}`),
    })
    const env = { DEV_PASSWORD: 'f9Xk2mQ7vLp4', DSN: 'of the shell' }
    const { stderr } = await project.ops(['declares', 'other'], { env })
    expect(project.read('declares.txt')).toBe('as f9Xk2mQ7vLp4')
    expect(project.read('other.txt')).toBe('')
    expect(stderr).toContain('withheld from other: DSN (dev, from DEV_PASSWORD)')
  })
})

describe('inheritance', () => {
  test('steps, needs and runAction inherit it, with one approval and a record each', async () => {
    const project = await generatedProject({
      ...CONFIG,
      '.ops/build.ts': action(note('build')),
      '.ops/migrate.ts': action(`${REQUIRED} ${note('migrate')}`),
      '.ops/check.ts': action(`${ENV} ${note('check')}`),
      '.ops/caller.ts': action(`calls: ['check'], run: ({ runAction }) => runAction('check')`),
      '.ops/ship.ts': workflow(`${ENV} needs: ['build', 'migrate'], steps: {
        a: { uses: 'migrate' }, b: { uses: 'caller', needs: ['a'] }, c: { needs: ['b'], ${note('inline')} },
      }`),
    })
    expect((await project.run('ship', ['--env=prod'])).error?.code).toBe('CONFIRMATION_REQUIRED')
    expect(project.exists('ran')).toBe(false)
    const plan = await project.ops(['ship', '--env=prod', '--plan', '--json'])
    expect(JSON.parse(plan.stdout)).toMatchObject({
      questions: ['Run ship in the environment prod?'],
    })

    expect((await project.run('ship', ['--env=prod', '--yes'])).error).toBeNull()
    expect(lines(project.read('ran'))).toEqual([
      'build eu',
      'migrate eu prod',
      'migrate eu prod',
      'check eu prod',
      'inline eu prod',
    ])
    expect(new Set(project.audit().map(({ environment }) => environment))).toEqual(
      new Set(['prod']),
    )
  })

  test('nothing that it reaches may name another', async () => {
    const project = createProject({
      ...CONFIG,
      '.ops/deploy.ts': action(`${ENV} ${note('deploy')}`),
      '.ops/by-step.ts': workflow(
        `${ENV} steps: { first: { ${note('first')} }, a: { uses: 'deploy', needs: ['first'], with: { env: 'staging' } } }`,
      ),
      '.ops/by-script.ts': action(
        `${ENV} calls: ['deploy'], run: ({ runAction }) => runAction('deploy', { env: 'staging' })`,
      ),
      '.ops/by-matrix.ts': workflow(
        `${ENV} steps: { a: { matrix: { env: ['staging'] }, ${note('inline')} } }`,
      ),
    })
    for (const id of ['by-step', 'by-script', 'by-matrix']) {
      const { error } = await project.run(id)
      expect(error?.message).toContain('may not name the environment staging')
    }
    expect(project.exists('ran')).toBe(false)
    expect((await project.run('by-script', ['--env=staging'])).ok).toBe(true)
  })

  test('a workflow without one may go through several, each with its own needs and approval', async () => {
    const project = createProject({
      ...CONFIG,
      '.ops/build.ts': action(note('build')),
      '.ops/deploy.ts': action(`${ENV} needs: ['build'], ${note('deploy')}`),
      '.ops/promote.ts': workflow(`steps: {
        a: { uses: 'deploy', with: { env: 'staging' } }, b: { uses: 'deploy', needs: ['a'], with: { env: 'prod' } },
      }`),
      '.ops/late.ts': action(
        `calls: ['deploy'], run: ({ runAction }) => runAction('deploy', { env: 'prod' })`,
      ),
    })
    for (const id of ['promote', 'late']) {
      expect((await project.run(id)).error?.code).toBe('CONFIRMATION_REQUIRED')
    }
    expect(project.exists('ran')).toBe(false)
    await project.run('promote', ['--yes'])
    expect(lines(project.read('ran'))).toEqual([
      'build us',
      'deploy us staging',
      'build eu',
      'deploy eu prod',
    ])
  })
})

test('its callers hold however it is chosen, and a tool offers only what an agent may choose', async () => {
  const project = await generatedProject({
    ...CONFIG,
    '.ops/deploy.ts': action(`${ENV} agentTool: true, ${note('deploy')}`),
    '.ops/by-step.ts': workflow(
      `agentTool: true, steps: { a: { uses: 'deploy', with: () => ({ env: 'staging' }) } }`,
    ),
    '.ops/seed.ts': action(`${ENV.replace("'dev'", "'staging'")} agentTool: true, ${note('seed')}`),
  })
  const spec = (name: string) => project.readJson(`.ops/generated/tools/${name}.json`)
  expect(spec('deploy')).toMatchObject({
    description: expect.stringContaining('approval: when env is prod.') as string,
    parameters: { properties: { env: { enum: ['dev', 'prod'], default: 'dev' } }, required: [] },
  })
  expect(spec('seed')).toMatchObject({ parameters: { required: ['env'] } })
  expect(JSON.stringify(spec('seed'))).not.toContain('staging')

  for (const [tool, inputs] of [
    ['deploy', { env: 'staging' }],
    ['by_step', {}],
    ['seed', {}],
  ] as const) {
    const { error } = await project.call(tool, inputs)
    expect(error).toMatchObject({ code: 'DENIED' })
    expect(error?.message).toContain('in the environment staging from an agent')
  }
  expect((await project.call('deploy', { env: 'prod' })).error?.code).toBe('CONFIRMATION_REQUIRED')
  expect((await project.call('deploy', { env: 'constructor' })).error?.code).toBe('INVALID_INPUT')
  expect((await project.call('deploy')).ok).toBe(true)
  expect(project.read('ran')).toBe('deploy local dev\n')
})

test('a result is cached for each environment, also where it is only inherited', async () => {
  const project = createProject({
    ...CONFIG,
    'input.txt': '',
    '.ops/build.ts': action(`cache: { files: ['input.txt'] }, ${note('build')}`),
    '.ops/deploy.ts': action(`${ENV} needs: ['build'], command: 'true'`),
  })
  for (const env of ['dev', 'staging', 'dev', 'staging'])
    await project.run('deploy', [`--env=${env}`])
  expect(lines(project.read('ran'))).toEqual(['build local', 'build us'])
  expect((await project.ops(['deploy', '--env=staging', '--plan'])).stdout).toMatch(/build +hit/)
  expect((await project.ops(['deploy', '--env=prod', '--plan'])).stdout).toMatch(/build +miss/)
})

test('a run is resumed only in its own environment', async () => {
  const project = createProject({
    ...CONFIG,
    '.ops/ship.ts': workflow(
      `${ENV} steps: { a: { ${note('a')} }, b: { needs: ['a'], command: 'test -e ok' } }`,
    ),
  })
  const { runId } = await project.run('ship', ['--env=prod', '--yes'])
  project.write({ ok: '' })
  const resume = (...flags: string[]) => project.run('ship', ['--resume', runId, ...flags])
  expect((await resume()).error?.code).toBe('INVALID_INPUT')
  expect((await resume('--env=prod')).error?.code).toBe('CONFIRMATION_REQUIRED')
  expect((await resume('--env=prod', '--yes')).ok).toBe(true)
  expect(project.read('ran')).toBe('a eu prod\n')
})

test('an ops that a script starts keeps the environment, and is judged anew', async () => {
  const nesting = (flags: string) => action(`${ENV} command: 'node ${opsBin} deploy ${flags}'`)
  const project = createProject({
    ...CONFIG,
    '.ops/deploy.ts': action(`${ENV} ${note('deploy')}`),
    '.ops/same.ts': nesting(''),
    '.ops/other.ts': nesting('--env=dev'),
  })
  await project.run('same', ['--env=staging'])
  expect((await project.run('other', ['--env=staging'])).logs).toContain('may not name')
  expect((await project.run('same', ['--env=prod', '--yes'])).logs).toContain(
    'CONFIRMATION_REQUIRED',
  )
  expect(project.read('ran')).toBe('deploy us staging\n')
})

test('ops audit shows it, and filters by it', async () => {
  const project = createProject({
    ...CONFIG,
    '.ops/build.ts': action(note('build')),
    '.ops/deploy.ts': action(`${ENV} needs: ['build'], command: 'true'`),
  })
  for (const args of [['deploy', '--env=staging'], ['deploy'], ['build']]) await project.ops(args)
  const { stdout } = await project.ops(['audit', '--environment=staging'])
  expect(lines(stdout).slice(1)).toEqual([
    expect.stringContaining(' deploy in staging '),
    expect.stringContaining('└─ build in staging '),
  ])
})

test('on GitHub, only a reviewer of the chosen environment approves', async () => {
  const project = createProject({
    ...CONFIG,
    '.ops/deploy.ts': action(`${ENV} on: { dispatch: true }, ${note('deploy')}`),
    'event.json': JSON.stringify({ inputs: { env: 'prod' } }),
  })
  let reviewed = 'dev'
  const { url } = await serve(() => ({
    body: [{ state: 'approved', user: { login: 'ops-lead' }, environments: [{ name: reviewed }] }],
  }))
  const env = {
    ...{ GITHUB_ACTIONS: 'true', GITHUB_EVENT_PATH: project.path('event.json') },
    ...{ GITHUB_API_URL: url, GITHUB_REPOSITORY: 'team/app', GITHUB_RUN_ID: '1' },
    OPS_APPROVAL_TOKEN: 'kilo-12345678',
  }
  expect((await project.ops(['ci', 'deploy'], { env })).code).toBe(3)
  reviewed = 'prod'
  expect((await project.ops(['ci', 'deploy'], { env })).code).toBe(0)
  expect(project.read('ran')).toBe('deploy eu prod\n')
})
