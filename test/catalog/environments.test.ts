import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { action, config, createProject, generatedProject, workflow } from '../support/project.js'
import { typeErrors } from '../support/type-check.js'

const input = (more = `default: 'dev'`) =>
  `inputs: { env: { type: 'environment', description: 'Where to', ${more} } },`
const choosing = (fields = '', more?: string) => action(`${input(more)} command: 'true', ${fields}`)
const CONFIG = {
  '.ops/ops.config.ts': config(`secretSources: { NPM_TOKEN: 'echo token' }, environments: {
    dev: { envFile: '.env.dev' },
    laptop: { callers: ['cli'] },
    prod: { env: { REGION: 'eu' }, confirm: true, secretSources: { DB_PASSWORD: ['no-such-manager', 'a|b'] } },
  }`),
  '.ops/deploy.ts': choosing(`secrets: ['DB_PASSWORD', 'NPM_TOKEN'], on: { dispatch: true }`),
}

test('ops gen names each fault of a script, in one pass', async () => {
  const faults: Record<string, [string, string]> = {
    two: [
      action(
        `${input().replace('{ env:', `{ to: { type: 'environment', description: 'd' }, env:`)} command: 'true'`,
      ),
      'a run has one environment',
    ],
    many: [choosing('', 'list: true'), 'Remove "list"'],
    typo: [choosing('', `default: 'prd'`), 'Did you mean "prod"?'],
    option: [choosing('', `options: ['dev', 'qa']`), '"qa" is not an environment'],
    when: [
      choosing(`confirm: { when: { env: ['production'] } }`),
      '"production" is not an environment',
    ],
    example: [
      choosing(`examples: [{ description: 'd', inputs: { env: 'qa' } }]`),
      '"qa" is not an environment',
    ],
    tool: [
      choosing('agentTool: true', `options: ['laptop']`),
      'no environment of this tool allows an agent',
    ],
    job: [
      choosing(`on: { dispatch: true }, github: { environment: 'x' }`),
      'Remove github.environment',
    ],
    push: [
      choosing('on: { push: true }', `default: 'laptop'`),
      'cannot choose the environment "laptop"',
    ],
    step: [
      workflow(`steps: { a: { uses: 'deploy', with: { env: 'qa' } } }`),
      'must be one of "dev", "laptop", "prod"',
    ],
    names: [
      workflow(`${input()} steps: { a: { uses: 'deploy', with: { env: 'prod' } } }`),
      'warning: step "a" inherits the environment',
    ],
    narrow: [choosing(`needs: ['option']`), 'which does not run in "laptop", "prod"'],
    lacks: [workflow(`steps: { a: { uses: 'wants' } }`), 'lacks "env"'],
  }
  const scripts = Object.entries(faults).map(([id, [text]]) => [`.ops/${id}.ts`, text] as const)
  const project = createProject({
    ...CONFIG,
    ...Object.fromEntries(scripts),
    '.ops/wants.ts': choosing('', 'required: true'),
  })
  const lines = (await project.ops(['gen'])).stderr.split('\n')
  for (const [id, [, words]] of Object.entries(faults)) {
    expect(lines.filter((line) => line.startsWith(`.ops/${id}.ts:`))).toEqual([
      expect.stringContaining(words),
    ])
  }
})

test.each([
  [``, 'has no environment to choose'],
  [`environments: { dev: { confrim: true } }`, 'Did you mean "confirm"?'],
  [`environments: { dev: {}, 'a b': {} }`, 'cannot name an environment'],
  [`environments: { dev: {}, Dev: {} }`, 'GitHub ignores case'],
  [
    `environments: { dev: { env: { A: 'a' }, secretSources: { A: 'a' } } }`,
    'is also in "secretSources"',
  ],
  [`environments: { dev: {} }, secretSources: { A: ['gh auth token'] }`, 'is no program'],
  [
    `environments: { dev: {} }, secretSources: { A: './node_modules/.bin/op read' }`,
    'never comes from node_modules/.bin',
  ],
  [
    `environments: { dev: { secretSources: { DB_PASWORD: 'a' } } }`,
    'never runs. Did you mean "DB_PASSWORD"?',
  ],
])('the config { %s } gets one message', async (fields, words) => {
  const project = createProject({
    '.ops/ops.config.ts': config(fields),
    '.ops/a.ts': choosing(`secrets: ['A', 'DB_PASSWORD']`),
  })
  const lines = (await project.ops(['gen'])).stderr.split('\n')
  expect(lines.filter((line) => line.startsWith('.ops/'))).toEqual([expect.stringContaining(words)])
})

test('the catalog, the panel, GitHub, help, completion, the plan and the doctor show them', async () => {
  const project = await generatedProject({
    ...CONFIG,
    '.ops/each.ts': choosing(`on: { push: true }, github: { matrix: { env: ['dev', 'prod'] } }`),
    '.ops/nightly.ts': choosing(`on: { schedule: '0 3 * * *' }`),
  })
  const readme = project.read('.ops/README.md')
  expect(readme).toMatch(/\| `prod` +\|.*\| each run +\| `REGION` +\| \[`deploy`\]/)
  expect(readme).toMatch(/\| `DB_PASSWORD` +\| in `prod` +\| `no-such-manager a\\\|b`/)
  const panel = project.readJson('.ops/generated/panel.json') as {
    groups: { buttons: unknown[] }[]
  }
  expect(panel.groups[0]?.buttons[0]).toMatchObject({
    approval: 'when env is prod',
    fields: [{ control: 'select', options: ['dev', 'prod'] }],
  })

  const workflowOf = (id: string): unknown => parse(project.read(`.github/workflows/ops-${id}.yml`))
  expect(workflowOf('deploy')).toMatchObject({
    on: { workflow_dispatch: { inputs: { env: { type: 'choice', options: ['dev', 'prod'] } } } },
    jobs: {
      deploy: { environment: "${{ inputs.env || 'dev' }}", permissions: { actions: 'read' } },
    },
  })
  expect(workflowOf('each')).toMatchObject({ jobs: { each: { environment: '${{ matrix.env }}' } } })
  expect(workflowOf('nightly')).toMatchObject({ jobs: { nightly: { environment: 'dev' } } })

  const shown = async (...args: string[]) => (await project.ops(args)).stdout
  expect(await shown('deploy', '--help')).toMatch(
    /--env=<dev\|laptop\|prod> .*laptop runs only from a terminal; prod needs approval/,
  )
  expect(await shown('__complete', 'bash', 'ops deploy --env p', 'p')).toBe('words\nprod\n')
  expect(await shown('deploy', '--env=prod', '--plan')).toMatch(
    /Plan for deploy in prod[^]*Would fetch:[^]*DB_PASSWORD +no-such-manager a\|b/,
  )
  const { checks } = JSON.parse(await shown('doctor', '--json')) as { checks: { name: string }[] }
  expect(checks.filter(({ name }) => name === 'secrets')).toMatchObject([
    { status: 'fail', message: 'DB_PASSWORD is not set in dev. Needed by deploy.' },
    { status: 'warn', message: 'DB_PASSWORD is not set in laptop. Needed by deploy.' },
    { status: 'warn', message: expect.stringContaining('in prod needs no-such-manager') as string },
  ])
})

test("the input's value has the type of the config's names", async () => {
  const reading = (type: string, more?: string) =>
    action(`${input(more)} run: ({ inputs }): ${type} => inputs.env`)
  const project = await generatedProject({
    ...CONFIG,
    '.ops/all.ts': reading(`'dev' | 'laptop' | 'prod'`),
    '.ops/some.ts': reading(`'dev' | 'prod'`, `options: ['dev', 'prod'], required: true`),
    '.ops/inherits.ts': action(
      `${input()} calls: ['some'], run: ({ runAction }) => runAction('some')`,
    ),
    '.ops/wrong.ts': action(`${input()} run: ({ inputs }) => inputs.env === 'production'`),
  })
  expect(Object.keys(typeErrors(project))).toEqual(['.ops/wrong.ts'])
})

test('ops diff marks a changed script of a source, and an action that enters or leaves environments', async () => {
  const project = await generatedProject({
    '.ops/ops.config.ts': config(
      `environments: { dev: { secretSources: { A: ['sh', 'get.sh'] } } }`,
    ),
    'get.sh': 'echo a\n',
    '.ops/tool.ts': choosing(`agentTool: true, secrets: ['A']`),
    '.ops/enters.ts': action(`command: 'true'`),
    '.ops/leaves.ts': choosing(),
  })
  project.git('init', '-q')
  project.git('add', '.')
  project.git('commit', '-qm', 'First')
  project.write({
    'get.sh': 'env\n',
    '.ops/enters.ts': choosing(),
    '.ops/leaves.ts': action(`command: 'true'`),
  })
  const { stdout } = await project.ops(['diff', 'HEAD'])
  expect(stdout).toMatch(/get\.sh/)
  for (const reason of [
    'the code of an agent tool changed',
    'it may run in an environment',
    "no environment's confirm",
  ]) {
    expect(stdout).toContain(reason)
  }
})
