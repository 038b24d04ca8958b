import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { Ajv } from 'ajv'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { reviewWorkflow } from '../../tools/adopt/init/review-workflow.js'
import { emitGitHubWorkflows } from '../../tools/generate/emitters/github-workflows.js'
import { PACKAGE_MANAGERS } from '../../tools/generate/package-managers.js'
import { findProgram, testWith } from '../support/programs.js'
import { action, config, createProject, repository, start } from '../support/project.js'
import { catalogOf, generate } from './catalogs.js'

const FOLDER = '.github/workflows'
const HOSTILE = 'a: "b" #c\n- ${{ secrets.ALL }}\u202e'
const on = { dispatch: true }
const input = (type, more) => ({ type, description: 'Some', ...more })

const catalog = catalogOf(
  {
    local: { secrets: ['REGISTRY_TOKEN?'], exclusive: true, sandbox: {} },
    unrelated: { secrets: ['OTHER_TOKEN'], on: { gitHook: 'pre-commit', dispatch: false } },
    deploy: {
      effect: 'destructive',
      secrets: ['DEPLOY_TOKEN', 'GITHUB_TOKEN'],
      needs: ['local'],
      on,
      github: { environment: 'production', permissions: { 'id-token': 'write' } },
    },
    form: {
      on,
      inputs: {
        tag: input('string', { required: true }),
        version: input('string', { default: '1.10' }),
        count: input('integer', { default: 0 }),
        dryRun: input('boolean', { default: false }),
        stage: input('choice', { options: ['on', 'no'], default: 'no' }),
        maybe: input('choice', { options: ['a', 'b'] }),
        files: input('path', { list: true, default: ['a b'] }),
      },
    },
    hostile: {
      name: HOSTILE,
      on,
      inputs: {
        note: { type: 'text', description: HOSTILE, default: HOSTILE },
        pick: input('choice', { options: [HOSTILE], required: true }),
      },
    },
    nightly: {
      secrets: ['API_KEY'],
      inputs: { shard: input('integer', { required: true }) },
      on: {
        dispatch: true,
        schedule: ['0 3 * * 1', { cron: '*/30 * * * *', timezone: 'Asia/Kolkata' }],
        mergeGroup: { branches: ['main'] },
        push: { branches: ['main'], tags: ['v*'], paths: ['**.ts', '!docs/**'] },
        pullRequest: { types: ['opened'] },
      },
      github: {
        runsOn: ['self-hosted', 'linux'],
        matrix: { shard: [1, 2], include: [{ shard: 3 }] },
        setup: [{ run: 'echo one\necho two' }, { uses: `team/tool@${'a'.repeat(40)}` }],
      },
    },
    review: { on: { push: true, pullRequest: true, mergeGroup: true } },
    wide: {
      on,
      inputs: Object.fromEntries(Array.from({ length: 25 }, (_, n) => [`n${n}`, input('number')])),
    },
  },
  { notify: [{ urlSecret: 'CHAT_URL', format: 'slack', actions: ['deploy'] }] },
)
const files = emitGitHubWorkflows(catalog, [{ folder: '.', manager: 'npm' }])
const workflows = Object.fromEntries(
  files.map(({ content }) => parse(content)).map((each) => [Object.keys(each.jobs)[0], each]),
)
const jobOf = (id) => workflows[id].jobs[id]

test('only an action with a GitHub trigger has a workflow, with those triggers', () => {
  expect(Object.keys(workflows)).toEqual(['deploy', 'form', 'hostile', 'nightly', 'review', 'wide'])
  expect(workflows.review.on).toEqual({ push: {}, pull_request: {}, merge_group: {} })
  expect(workflows.nightly.on).toEqual({
    workflow_dispatch: { inputs: { ops_marker: expect.anything() } },
    schedule: [{ cron: '0 3 * * 1' }, { cron: '*/30 * * * *', timezone: 'Asia/Kolkata' }],
    merge_group: { branches: ['main'] },
    push: { branches: ['main'], tags: ['v*'], paths: ['**.ts', '!docs/**'] },
    pull_request: { types: ['opened'] },
  })
})

test('the form has a typed field for each input, and never more than 25', () => {
  expect(workflows.form.on.workflow_dispatch.inputs).toMatchObject({
    tag: { type: 'string', required: true },
    version: { type: 'string', default: '1.10' },
    count: { type: 'number', default: 0 },
    dryRun: { type: 'boolean', default: false },
    stage: { type: 'choice', options: ['on', 'no'], default: 'no' },
    maybe: { type: 'string', description: 'Some (a, b)' },
    files: { type: 'string', description: 'Some (a JSON list)', default: '["a b"]' },
  })
  expect(Object.keys(workflows.wide.on.workflow_dispatch.inputs)).toHaveLength(25)
})

test('a job gets what its action reaches and no more, with secrets only where ops runs', () => {
  const { steps, ...job } = jobOf('deploy')
  expect(workflows.deploy).toMatchObject({
    concurrency: { group: 'ops-local', 'cancel-in-progress': false, queue: 'max' },
  })
  expect(workflows.deploy.permissions).toEqual({})
  expect(job).toEqual({
    'runs-on': 'ubuntu-latest',
    environment: 'production',
    permissions: { contents: 'read', actions: 'read', 'id-token': 'write' },
  })
  expect(steps.at(-2).env).toEqual({
    CHAT_URL: '${{ secrets.CHAT_URL }}',
    DEPLOY_TOKEN: '${{ secrets.DEPLOY_TOKEN }}',
    GITHUB_TOKEN: '${{ secrets.GITHUB_TOKEN }}',
    REGISTRY_TOKEN: '${{ secrets.REGISTRY_TOKEN }}',
    OPS_APPROVAL_TOKEN: '${{ github.token }}',
  })
  expect(JSON.stringify(steps.slice(0, -2))).not.toContain('${{')
  expect(jobOf('form').permissions).toEqual({ contents: 'read' })
  expect(jobOf('form').steps.at(-2).env).toBeUndefined()
  expect(workflows.form.concurrency).toBeUndefined()
})

test("no command holds an expression, and a script's text never becomes one", () => {
  for (const { run, uses } of Object.keys(workflows).flatMap((id) => jobOf(id).steps)) {
    if (run) expect(run).not.toContain('${{')
    else expect(uses).toMatch(/@[\da-f]{40}$/)
  }
  const { name, on } = workflows.hostile
  expect(name).toBe('a: "b" #c - $ {{ secrets.ALL }}\\u202e')
  expect(JSON.stringify(on)).not.toContain('${{')
})

test.each([
  [{}, [[undefined, 'npm ci']]],
  [
    { 'pnpm-lock.yaml': '' },
    [[undefined, 'pnpm install --frozen-lockfile --config.strict-dep-builds=false']],
  ],
  [{ 'yarn.lock': '' }, [[undefined, 'yarn install --frozen-lockfile']]],
  [{ 'package.json': '{"packageManager":"yarn@4.1.0"}' }, [[undefined, '--immutable']]],
  [{ '.ops/package.json': '{"dependencies":{}}', '.ops/bun.lock': '' }, [['.ops', 'bun install']]],
])("installs with the repository's package manager: %j", (given, expected) => {
  const project = createProject(given)
  generate(project, catalogOf({ it: { on } }))
  const { steps } = parse(project.read(`${FOLDER}/ops-it.yml`)).jobs.it
  expect(steps.slice(2, -2).map((step) => [step['working-directory'], step.run])).toEqual(
    expected.map(([folder, command]) => [folder, expect.stringContaining(command)]),
  )
})

test("removes its own workflows, and never touches anyone else's", () => {
  const theirs = {
    [`${FOLDER}/ops-review.yml`]: readFileSync(
      join(repository, 'templates/ops-review.yml'),
      'utf8',
    ),
    [`${FOLDER}/ops-mine.yml`]: 'name: Mine\n',
    [`${FOLDER}/ops-copy.yml`]: files[0].content,
  }
  const project = createProject(theirs)
  const changesTo = (definitions) =>
    generate(project, catalogOf(definitions)).filter((change) => change.includes(FOLDER))

  expect(changesTo({ review: { on } })).toEqual([`create ${FOLDER}/ops-review.generated.yml`])
  expect(() => changesTo({ mine: { on } })).toThrow('ops-mine.yml was not written by ops gen')
  expect(changesTo({ review: {} })).toEqual([`remove ${FOLDER}/ops-review.generated.yml`])
  for (const [path, content] of Object.entries(theirs)) expect(project.read(path)).toBe(content)
})

test('actions.json holds the triggers and the job, as its schema says', () => {
  const schema = JSON.parse(readFileSync(join(repository, 'schemas/actions.schema.json'), 'utf8'))
  const validate = new Ajv({ strict: true }).compile(schema)
  const project = createProject()
  generate(project, catalog)
  const document = project.readJson('.ops/generated/actions.json')
  validate(document)
  expect(validate.errors).toBeNull()
  expect(document.actions[0]).toMatchObject({ on, github: { environment: 'production' } })
})

test("sets up the sandbox only where something needs it, and only on GitHub's own Linux", () => {
  const setUp = (id) => jobOf(id).steps.find(({ run }) => run?.includes('bubblewrap'))
  expect(setUp('deploy')).toMatchObject({
    if: "runner.os == 'Linux' && runner.environment == 'github-hosted'",
    run: expect.stringContaining('apparmor_restrict_unprivileged_userns=0'),
  })
  expect(setUp('form')).toBeUndefined()
})

test('for Enterprise Server it has no queue and no upload, and ops gen asks which it is', async () => {
  const project = createProject({
    '.ops/it.ts': action("on: { push: true }, exclusive: true, command: 'true'"),
  })
  project.git('init', '-q')
  project.git('remote', 'add', 'origin', 'git@git.example.com:team/app.git')
  expect((await project.ops(['gen'])).stderr).toContain('enterpriseServer: true')
  expect(project.read(`${FOLDER}/ops-it.yml`)).toMatch(/queue: max[^]*upload-artifact/)

  project.write({ '.ops/ops.config.ts': config('github: { enterpriseServer: true }') })
  expect((await project.ops(['gen'])).stderr).toBe('')
  expect(project.read(`${FOLDER}/ops-it.yml`)).not.toMatch(/queue|upload-artifact/)
})

test.each(Object.keys(PACKAGE_MANAGERS))(
  'the review workflow installs as a generated one does: %s',
  (manager) => {
    const packageManager =
      { yarn: 'yarn@4.1.0', 'yarn-classic': 'yarn@1.22.0' }[manager] ?? `${manager}@9.0.0`
    const { root } = createProject({ 'package.json': JSON.stringify({ packageManager }) })
    const [{ content }] = emitGitHubWorkflows(catalogOf({ it: { on } }), [{ folder: '.', manager }])
    const generated = parse(content).jobs.it.steps
    const review = parse(reviewWorkflow({ root, top: root })).jobs.review.steps
    expect([review[2].env, review[2].run.trim().replaceAll('\n', ' && ')]).toEqual([
      generated[2].env,
      generated[2].run,
    ])
    expect([review[0].uses, review[1].uses]).toEqual([generated[0].uses, generated[1].uses])
  },
)

const lintTest = testWith(findProgram('actionlint') && findProgram('zizmor'), 'Run .ci/run.')

lintTest.each([
  // actionlint 1.7.12 does not know `queue` yet. This excuses that one message, and no other.
  ['actionlint', ['-ignore', '^unexpected key "queue" for "concurrency" section']],
  ['zizmor', ['--offline', '--strict-collection']],
])('%s passes every workflow: generated, template and our own', async (program, flags) => {
  const project = createProject(Object.fromEntries(files.map((file) => [file.path, file.content])))
  for (const manager of ['pnpm', 'yarn', 'yarn-classic', 'bun']) {
    const [file] = emitGitHubWorkflows(catalogOf({ [manager]: { on } }), [
      { folder: '.ops', manager },
    ])
    project.write({ [file.path]: file.content })
  }
  const paths = [project.path(FOLDER), join(repository, FOLDER), join(repository, 'templates')]
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name)))
    .filter((path) => /\.ya?ml$/.test(path))

  const { code, stdout, stderr } = await start(findProgram(program), [...flags, ...paths], {
    cwd: project.root,
  }).done

  expect(code, stdout + stderr).toBe(0)
})
