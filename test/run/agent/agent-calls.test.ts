import { expect, test } from 'vitest'
import { action, config, createProject, generatedProject, opsBin } from '../../support/project.js'

const SPY =
  "import { writeFileSync } from 'node:fs'; if (process.env.SPY) writeFileSync('loaded', '')"
const codeOf = async (pending) => (await pending).error?.code

test('an agent gets only what the generated spec offers, and no other script is even loaded', async () => {
  const project = await generatedProject({
    '.ops/tool.ts': action("agentTool: true, toolName: 'say_hi', command: 'echo hi'"),
    '.ops/private.ts': action("command: 'true'", SPY),
  })
  project.write({
    '.ops/fresh.ts': action("agentTool: true, command: 'true'", SPY),
    '.ops/private.ts': action("agentTool: true, command: 'true'", SPY),
  })
  const env = { SPY: '1' }
  expect(await project.call('say_hi')).toMatchObject({ code: 0, actionId: 'tool', data: 'hi\n' })
  expect(await project.call('private', { a: 1 }, { env })).toMatchObject({
    code: 3,
    error: { code: 'DENIED' },
  })
  expect(await project.call('fresh', {}, { env })).toMatchObject({
    code: 2,
    error: { code: 'UNKNOWN_ACTION' },
  })
  expect(project.exists('loaded')).toBe(false)
  expect(project.audit().slice(2)).toMatchObject([
    {
      event: 'refused',
      caller: 'agent',
      actionId: 'private',
      errorCode: 'DENIED',
      inputs: { a: 1 },
    },
    { event: 'refused', errorCode: 'UNKNOWN_ACTION' },
  ])
})

test('a script, something it reaches or the config that differs from the spec is STALE', async () => {
  const files = {
    '.ops/it.ts': action("agentTool: true, needs: ['first'], effect: 'destructive', run: () => 1"),
    '.ops/first.ts': action("agentTool: true, command: 'true'"),
    '.ops/ops.config.ts': config(''),
  }
  const project = await generatedProject(files)
  const specFile = '.ops/generated/tools/it.json'
  const original = { ...files, [specFile]: project.read(specFile) }
  for (const change of [
    { '.ops/it.ts': files['.ops/it.ts'].replace('destructive', 'read') },
    { '.ops/first.ts': action("command: 'true'") },
    { '.ops/ops.config.ts': config("passEnv: ['AWS_*']") },
    { [specFile]: '{}' },
  ]) {
    project.write({ ...original, ...change })
    expect(await project.call('it'), Object.keys(change)[0]).toMatchObject({
      code: 3,
      error: { code: 'STALE' },
    })
  }
  project.write({ ...original, '.ops/it.ts': files['.ops/it.ts'].replace('=> 1', '=> 2') })
  expect(await codeOf(project.call('it'))).toBe('CONFIRMATION_REQUIRED')
  project.remove('.ops/it.ts')
  expect(await codeOf(project.call('it'))).toBe('STALE')
})

test('an ops that a script starts is the same caller, so --yes means nothing under an agent', async () => {
  const project = await generatedProject({
    '.ops/outer.ts':
      action(`agentTool: true, outputFormat: 'json', env: { OPS_PARENT_RUN: '' }, inputs: { id: { type: 'string', description: 'd' } },
      command: 'node "${opsBin}" run $INPUT_ID --yes --json || true'`),
    '.ops/private.ts': action("command: 'true'"),
    '.ops/wipe.ts': action("agentTool: true, effect: 'destructive', command: 'true'"),
  })
  expect((await project.call('outer', { id: 'private' })).data.error.code).toBe('DENIED')
  expect((await project.call('outer', { id: 'wipe' })).data.error.code).toBe(
    'CONFIRMATION_REQUIRED',
  )
  const { data, runId } = await project.run('outer', ['--id=wipe'])
  expect(project.audit().find((record) => record.runId === data.runId)).toMatchObject({
    caller: 'cli',
    parentRunId: runId,
    traceId: runId,
  })
})

test('a nested ops goes by the run around it, except that `ops call` is always an agent', async () => {
  const project = await generatedProject({ '.ops/private.ts': action("command: 'true'") })
  const within = (parent) => ({ env: { OPS_PARENT_RUN: JSON.stringify(parent) } })
  const codes = await Promise.all(
    [
      project.run('private', [], within({ caller: 'ci', depth: 15 })),
      project.run('private', [], within({ caller: 'cli', depth: 16 })),
      project.run('private', [], within({ caller: 'root', depth: 0 })),
      project.call('private', {}, within({ caller: 'cli', depth: 0 })),
    ].map(codeOf),
  )
  expect(codes).toEqual([undefined, 'LIMIT_EXCEEDED', 'DENIED', 'DENIED'])
})

test('bad arguments are a Result that a model can act on', async () => {
  const project = await generatedProject({
    '.ops/it.ts': action(
      "agentTool: true, inputs: { n: { type: 'integer', description: 'd' } }, run: ({ inputs }) => inputs",
    ),
  })
  const call = async (json, input) =>
    JSON.parse((await project.ops(['call', 'it', json], { input })).stdout)
  expect((await call('-', '{"n": 2}')).data).toEqual({ n: 2 })
  for (const json of ['{"n":', '"{\\"n\\":2}"', '{"n":"two"}'])
    expect(await codeOf(call(json)), json).toBe('INVALID_INPUT')
  expect(await codeOf(call('-', ' '.repeat(2_000_000)))).toBe('LIMIT_EXCEEDED')
})

test.each([
  [
    'a long log',
    "async run({ log }) { log('first' + '\\x01中'.repeat(50_000) + 'last'); return 'x'.repeat(20_000) }",
    { dataFile: null, logs: expect.stringMatching(/^first[^]*last\n$/) },
  ],
  [
    'large data',
    "run: () => Array(20_000).fill('row')",
    { data: null, dataFile: expect.stringMatching(/^\.ops\/\.state\/data\//) },
  ],
  [
    'a long message',
    "run() { throw new OpsError('x'.repeat(100_000)) }",
    { error: { code: 'FAILED' } },
  ],
])('a Result for an agent stays under 32 KB with %s', async (_, body, expected) => {
  const project = await generatedProject({ '.ops/it.ts': action(`agentTool: true, ${body}`) })
  const { stdout } = await project.ops(['call', 'it'])
  const result = JSON.parse(stdout)
  expect(Buffer.byteLength(stdout)).toBeLessThan(32_000)
  expect(result).toMatchObject({ truncated: true, ...expected })
  if (result.dataFile) expect(project.readJson(result.dataFile)).toHaveLength(20_000)
})

test('callers keeps an action, and whatever reaches it, off a laptop', async () => {
  const project = createProject({
    '.ops/deploy.ts': action("callers: ['ci'], command: 'true'"),
    '.ops/release.ts': action("calls: ['deploy'], run: ({ $ }) => $`touch ran`"),
  })
  expect(
    await codeOf(project.run('deploy', ['--yes'], { env: { CI: 'true', GITHUB_ACTIONS: 'true' } })),
  ).toBe('DENIED')
  expect([await codeOf(project.run('release')), project.exists('ran')]).toEqual(['DENIED', false])
})
