import MarkdownIt from 'markdown-it'
import { expect, test } from 'vitest'
import { serve } from '../../support/http.js'
import { action, createProject, opsBin, waitFor, workflow } from '../../support/project.js'

const ON = 'on: { dispatch: true }'

/** Starts `ops ci` with the files and variables that the runner gives a step. */
function startStep(project, id, { inputs, env } = {}) {
  project.write({ 'event.json': JSON.stringify({ inputs }), output: '', summary: '' })
  return project.start(['ci', id], {
    env: {
      GITHUB_ACTIONS: 'true',
      GITHUB_EVENT_PATH: project.path('event.json'),
      GITHUB_OUTPUT: project.path('output'),
      GITHUB_STEP_SUMMARY: project.path('summary'),
      ...env,
    },
  })
}

async function step(project, id, options) {
  const ended = await startStep(project, id, options).done
  const lines = project.read('output').split('\n').filter(Boolean)
  const outputs = Object.fromEntries(lines.map((line) => line.split(/=(.*)/s, 2)))
  return { ...ended, outputs, summary: project.read('summary'), commands: obeyed(ended.stdout) }
}

/** The lines that the runner takes as commands: also indented ones, and the old form anywhere. */
function obeyed(stdout) {
  let resume
  return stdout.split(/\r\n?|\n/).filter((line) => {
    if (resume) {
      if (line === resume) resume = undefined
      return false
    }
    const [, token] = /^::stop-commands::(.+)/.exec(line) ?? []
    if (token) resume = `::${token}::`
    return !token && /^\s*::|##\[/.test(line)
  })
}

test('takes typed inputs from the event and the matrix, and "" as not given', async () => {
  const field = (name, type, more = '') => `${name}: { type: '${type}', description: 'd', ${more} }`
  const project = createProject({
    '.ops/it.ts': action(
      `${ON}, run: ({ inputs }) => inputs, inputs: { ${[
        field('unticked', 'boolean', 'default: true'),
        field('blank', 'boolean', 'default: true'),
        field('version', 'string'),
        field('note', 'text'),
        field('count', 'integer'),
        field('sizes', 'number', 'list: true'),
        field('shard', 'integer'),
      ]} }`,
    ),
  })
  const note = '$(touch pwned)\nok=false'
  const inputs = { unticked: 'false', blank: '', version: '1.10', note, count: '7', sizes: '[1.5]' }

  const { code, outputs } = await step(project, 'it', {
    inputs: { ...inputs, ops_marker: 'm' },
    env: { OPS_MATRIX: '{\n  "shard": 2,\n  "os": "linux"\n}' },
  })

  expect([code, outputs.ok]).toEqual([0, 'true'])
  expect(JSON.parse(outputs.data)).toEqual({
    ...{ unticked: false, blank: true, version: '1.10', note },
    ...{ count: 7, sizes: [1.5], shard: 2 },
  })
  expect(project.audit().at(-1)).toMatchObject({ caller: 'ci', runId: outputs['run-id'] })

  const bad = await step(project, 'it', { inputs: { count: 'many', sizes: '1, 2', gone: 'x' } })
  expect([bad.code, bad.outputs['error-code']]).toEqual([2, 'INVALID_INPUT'])
  expect(bad.summary).toMatch(/"gone"[^]*"count"[^]*"sizes"/)

  const broken = await step(project, 'it', { env: { OPS_MATRIX: '{' } })
  expect([broken.code, broken.summary]).toEqual([2, expect.stringContaining('OPS_MATRIX')])
})

test('masks each secret first, on one line, and shows it nowhere else', async () => {
  const project = createProject({
    '.ops/it.ts': action(`${ON}, secrets: ['API_KEY'], command: 'echo "$API_KEY"'`),
  })
  const env = { API_KEY: 'one-4410\r\ntwo-8820%0A' }

  const { stdout, outputs, summary } = await step(project, 'it', { env })

  const [mask, ...rest] = stdout.split('\n')
  expect(mask).toBe('::add-mask::one-4410%0D%0Atwo-8820%250A')
  expect(rest).toContain('***')
  expect([...rest, outputs.data, summary].join()).not.toMatch(/4410|8820/)
})

test('nothing that a script prints, throws or returns is a command or markup', async () => {
  const text = '::add-path::/a\n  ::endgroup::\rx ##[error]b\n```\n<img src=x> @team'
  const project = createProject({
    '.ops/noisy.ts': action(
      `async run({ $, log, progress }) {
        log(text); progress(text); await $\`printf %s \${text}\`
        throw new OpsError(text, { data: text })
      }`,
      `const text = ${JSON.stringify(text)}; console.log(text); console.error(text)`,
    ),
    '.ops/it.ts': workflow(`${ON}, steps: { one: { uses: 'noisy' } }`),
  })

  const { code, stdout, stderr, commands, summary } = await step(project, 'it')

  expect([code, stderr]).toEqual([1, ''])
  expect(stdout).toMatch(/\[one\] +::add-path::\/a/)
  expect(commands).toEqual([
    '::group::it',
    '::endgroup::',
    expect.stringMatching(/^::error title=it%3A FAILED::.*::add-path::\/a/),
  ])
  const html = new MarkdownIt({ html: true }).render(summary)
  expect(html).toContain('&lt;img')
  expect(html).not.toContain('<img')
})

test("keeps large data within GitHub's limits, and says so", async () => {
  const project = createProject({ '.ops/it.ts': action(`${ON}, run: () => '界'.repeat(600_000)`) })
  const { code, outputs, summary, commands } = await step(project, 'it')
  expect([code, outputs.data]).toEqual([0, 'null'])
  expect(commands.at(-1)).toMatch(/^::warning .*too large/)
  expect(Buffer.byteLength(summary)).toBeLessThan(2 ** 20)
  expect(summary).toContain('550000 more characters')
})

test('refuses outside GitHub Actions, inside a script, and without a GitHub trigger', async () => {
  const project = createProject({
    '.ops/it.ts': action(`${ON}, command: 'touch ran'`),
    '.ops/local.ts': action("command: 'touch ran'"),
    '.ops/nested.ts': action(`${ON}, command: ['node', '\${ops}', 'ci', 'it'],
      inputs: { ops: { type: 'string', description: 'd' } }`),
  })
  const outside = await project.ops(['ci', 'it'], { env: { CI: 'true' } })
  expect([outside.code, outside.stderr]).toEqual([3, expect.stringContaining('".ops/ops run"')])
  expect((await step(project, 'local')).outputs['error-code']).toBe('DENIED')
  const nested = await step(project, 'nested', { inputs: { ops: opsBin } })
  expect(nested.stdout).toContain('only as a step of a job')
  expect(project.exists('ran')).toBe(false)
})

test('runs what needs approval only if a reviewer approved this run for its environment', async () => {
  const fields = `${ON}, effect: 'destructive', secrets: ['OPS_*'], command: 'env > ran'`
  const project = createProject({
    '.ops/it.ts': action(`${fields}, github: { environment: 'Prod' }`),
    '.ops/nowhere.ts': action(fields),
  })
  const review = (state, name) => ({ state, user: { login: 'ops-lead' }, environments: [{ name }] })
  const answers = {
    1: { body: [] },
    2: { body: [review('approved', 'staging'), review('rejected', 'prod')] },
    3: { status: 403, body: { message: 'Resource not accessible by integration' } },
    4: { body: [review('approved', 'prod')] },
  }
  const { url, requests } = await serve(
    ({ path }) => answers[/^\/repos\/team\/app\/actions\/runs\/(\d)\/approvals$/.exec(path)?.[1]],
  )
  const attempt = (id, GITHUB_RUN_ID) =>
    step(project, id, {
      env: {
        ...{ GITHUB_API_URL: url, GITHUB_REPOSITORY: 'team/app', GITHUB_RUN_ID },
        OPS_APPROVAL_TOKEN: 'kilo-12345678',
      },
    })

  for (const [id, runId, advice] of [
    ['it', '1', 'required reviewers'],
    ['it', '2', 'required reviewers'],
    ['it', '3', 'actions: read'],
    ['nowhere', '4', 'Set github.environment'],
  ]) {
    const { code, outputs, summary } = await attempt(id, runId)
    expect([code, outputs['error-code']]).toEqual([3, 'CONFIRMATION_REQUIRED'])
    expect(summary).toContain(advice)
  }
  expect(project.exists('ran')).toBe(false)

  expect((await attempt('it', '4')).code).toBe(0)
  expect(requests.at(-1).headers.authorization).toBe('token kilo-12345678')
  expect(project.read('ran')).not.toContain('kilo-12345678')
  expect(project.audit().at(-1).approvedBy).toBe('github:ops-lead')
})

test("a script's question needs the review before it starts, and its details stay text", async () => {
  const details = '::error::forged\n```\n<h1>loose</h1>\n'
  const project = createProject({
    '.ops/it.ts': action(`${ON}, github: { environment: 'prod' }, confirm: { inRun: true },
      async run({ $, confirm }) {
        await $\`touch planned\`
        await confirm({ details: ${JSON.stringify(details)} })
        await confirm({ details: 'long line\\n'.repeat(150_000) + 'the last' })
      }`),
  })
  const reviews = []
  const { url } = await serve(() => ({ body: reviews }))
  const env = { GITHUB_API_URL: url, GITHUB_REPOSITORY: 'team/app', GITHUB_RUN_ID: '1' }
  const attempt = () =>
    step(project, 'it', { env: { ...env, OPS_APPROVAL_TOKEN: 'kilo-12345678' } })
  expect([(await attempt()).code, project.exists('planned')]).toEqual([3, false])

  reviews.push({ state: 'approved', user: { login: 'lead' }, environments: [{ name: 'prod' }] })
  const { code, stdout, summary, commands } = await attempt()
  expect([code, commands.filter((line) => line.includes('forged'))]).toEqual([0, []])
  expect([stdout.includes(details), stdout.split('long line\n').length]).toEqual([true, 150_001])
  expect(new MarkdownIt({ html: true }).render(summary)).toContain('&lt;h1&gt;loose')
  expect(summary).toContain('too long for a summary')
  expect(project.audit().at(-1).approvedBy).toBe('github:lead')
})

test('a cancelled job stops the action and still reports', async () => {
  const project = createProject({ '.ops/it.ts': action(`${ON}, command: 'echo up; sleep 60'`) })
  const { child, output, done } = startStep(project, 'it')
  await waitFor(() => output.stdout.includes('\nup\n'))
  child.kill('SIGINT')
  const { code, stdout } = await done
  expect([code, obeyed(stdout).at(-1)]).toEqual([130, expect.stringContaining('CANCELLED')])
})
