import { expect, test } from 'vitest'
import { action, createProject, workflow } from '../../support/project.js'
import { typeErrors } from '../../support/type-check.js'

const DIRS = ['a', 'b', 'c', 'd', 'e']
const MONOREPO = {
  '.ops/list.ts': action("effect: 'read', outputFormat: 'lines', command: 'ls packages'"),
  '.ops/test-one.ts': action(`inputs: { dir: { type: 'string', description: 'd', required: true } },
    command: 'echo +$INPUT_DIR >> order; sleep 0.2; echo - >> order; echo $INPUT_DIR; test ! -e packages/$INPUT_DIR/broken'`),
  '.ops/all.ts': workflow(`maxParallel: 2, steps: {
    list: { uses: 'list' },
    test: { uses: 'test-one', needs: ['list'], matrix: ({ steps }) => ({ dir: steps.list.data }),
      with: ({ matrix }) => ({ dir: matrix.dir }) },
    pack: { needs: ['test'], command: 'echo packed' },
  }`),
  ...Object.fromEntries(DIRS.map((dir) => [`packages/${dir}/file`, ''])),
}

test('a matrix runs within maxParallel, says which runs failed, and resumes only those', async () => {
  const project = createProject({ ...MONOREPO, 'packages/b/broken': '', 'packages/d/broken': '' })
  const failed = await project.run('all')

  expect(failed.data.test.data).toEqual(
    DIRS.map((dir) => ({
      matrix: { dir },
      status: 'bd'.includes(dir) ? 'failed' : 'succeeded',
      data: `${dir}\n`,
    })),
  )
  expect(failed.data.pack.status).toBe('skipped')
  expect(failed.error.message).toContain('The step test failed. 2 of 5 runs failed: b; d')
  expect(failed.logs).toContain('[test > c] c\n')
  expect(failed.logs).toContain('some steps wait for others to end, to stay within maxParallel: 2')
  let now = 0
  const atOnce = project
    .read('order')
    .match(/^./gm)
    .map((sign) => (now += sign === '+' ? 1 : -1))
  expect(Math.max(...atOnce)).toBeLessThanOrEqual(2)

  for (const file of ['order', 'packages/b/broken', 'packages/d/broken']) project.remove(file)
  const resumed = await project.run('all', ['--resume', failed.runId])
  expect(project.read('order').match(/\w/g).sort()).toEqual(['b', 'd'])
  expect(resumed.data.test.data.map(({ data }) => data)).toEqual(DIRS.map((dir) => `${dir}\n`))
  expect(resumed.data.pack.data).toBe('packed\n')
})

test("inline steps have the workflow's inputs and secrets, and the values of their matrix", async () => {
  const project = createProject({
    '.ops/check.ts': workflow(`secrets: ['API_TOKEN'], env: { OUTER: 'o' }, calls: ['greet'],
      inputs: { file: { type: 'path', description: 'd', default: 'web/x' } },
      steps: {
        plain: { command: 'echo $INPUT_FILE $OUTER $OWN \${#API_TOKEN}', cwd: 'web', env: { OWN: 'n' } },
        each_one: { matrix: { dir: ['web', '.'], word: ['$(a) \${env:HOME}'] }, cwd: '\${matrix.dir}',
          env: { COPY: '\${matrix.word}' }, command: ['sh', '-c', 'echo "$1|$COPY|$MATRIX_WORD|$(ls x)"', '-', '\${matrix.word}'],
          if: ({ matrix }) => matrix.dir === 'web' },
        sum: { needs: ['plain'], matrix: { n: [1, 2] },
          run: async ({ steps, matrix, secrets, runAction }) =>
            [matrix.n + 1, steps.plain.status, secrets.API_TOKEN.length, await runAction('greet')] },
        named: { uses: 'greet', matrix: { name: ['x', 'y'] } },
        none: { command: 'false', matrix: () => ({ dir: [] }) },
      }`),
    '.ops/greet.ts': action(
      "inputs: { name: { type: 'string', description: 'd', default: 'all' } }, run: ({ inputs }) => inputs.name",
    ),
    '.ops/verify.ts': action("needs: ['check']"),
    'web/x': '',
  })
  const env = { API_TOKEN: 'Vq7mZt2L' + 'xR9b' }
  expect((await project.ops(['gen'])).stderr).toBe('')
  expect(typeErrors(project)).toEqual({})

  const { data, error, runId } = await project.run('check', [], { env })
  expect(error).toBeNull()
  const each = (name) => data[name].data.map((run) => run.data ?? run.status)
  const word = '$(a) ${env:HOME}'
  expect(data.plain.data).toBe('x o n 12\n')
  expect(each('each_one')).toEqual([`${word}|${word}|${word}|x\n`, 'skipped'])
  expect(each('sum')).toEqual([2, 3].map((n) => [n, 'succeeded', 12, 'all']))
  expect([each('named'), each('none')]).toEqual([['x', 'y'], []])
  expect(project.audit()).toContainEqual(
    expect.objectContaining({ actionId: 'check.each_one', step: 'each_one', parentRunId: runId }),
  )
  expect(project.readJson('.ops/generated/actions.json').actions).toHaveLength(3)
  expect((await project.run('check.plain')).error.code).toBe('UNKNOWN_ACTION')
  expect(await project.run('verify', [], { env })).toMatchObject({ ok: true, data: null })
})

test('an inline step gets the staged files without declaring an input', async () => {
  const project = createProject({
    '.ops/lint.ts': workflow(
      `steps: { a: { command: 'echo "$@"', staged: { files: '*.md' } },
        b: { command: ['echo', '\${files}'], staged: { files: '*.txt' } } }`,
    ),
    'one.md': '',
    'two.txt': '',
  })
  project.git('init', '-q')
  project.git('add', 'one.md', 'two.txt')
  const { data } = await project.run('lint')
  expect([data.a.data, data.b.data]).toEqual(['one.md\n', 'two.txt\n'])
})

test('a missing folder of a matrix is named by its value', async () => {
  const project = createProject({
    '.ops/it.ts': workflow(
      "steps: { a: { matrix: { d: ['gone'] }, cwd: 'p/${matrix.d}', command: 'true' } }",
    ),
  })
  expect((await project.run('it')).error.message).toContain('"p/gone", is not a folder')
})

test('mistakes fail ops gen with their line, and a computed matrix fails its step', async () => {
  const mistakes = {
    both: ["{ uses: 'list', command: 'x' }", 'has both "uses" and "command"'],
    neither: ['{ always: true }', 'has no "uses", "command" or "run"'],
    cwd: ["{ uses: 'list', cwd: 'x' }", 'has its own "cwd"'],
    with: ["{ command: 'x', with: { a: 1 } }", 'Remove "with"'],
    large: ["{ command: 'x', matrix: { a: [...'x'.repeat(40)], b: [...'x'.repeat(26)] } }", '1040'],
    spliced: ["{ command: 'cd ${matrix.dir}', matrix: { dir: ['a'] } }", '"$MATRIX_DIR"'],
    misspelt: ["{ command: 'x', cwd: '${matrix.dri}', matrix: { dir: ['a'] } }", 'mean "dir"'],
    value: ["{ uses: 'test-one', matrix: { dir: ['a', 1] } }", '"dir" must be'],
    unseen: ["{ uses: 'list', matrix: { dir: ['a'] } }", 'never sees its values'],
    inner: ["{ uses: 'text.a' }", 'is not an action'],
  }
  const project = createProject({
    '.ops/list.ts': MONOREPO['.ops/list.ts'],
    '.ops/test-one.ts': MONOREPO['.ops/test-one.ts'],
    '.ops/text.ts': workflow("steps: { a: { command: 'true', matrix: () => ({ dir: 'a\\nb' }) } }"),
  })
  for (const [id, [step]] of Object.entries(mistakes)) {
    project.write({ [`.ops/${id}.ts`]: workflow(`steps: {\na: ${step}\n}`) })
  }
  const lines = (await project.ops(['gen'])).stderr.split('\n')
  for (const [id, [, message]] of Object.entries(mistakes)) {
    expect(
      lines.find((line) => line.startsWith(`.ops/${id}.ts:5:`)),
      id,
    ).toContain(message)
  }
  expect((await project.run('text')).error.message).toContain("outputFormat: 'lines'")
})

test('the types know the values of a matrix, and demand one body of a step', () => {
  const flow = (step) => workflow(`steps: { a: ${step} }`)
  const project = createProject({
    '.ops/all.ts': MONOREPO['.ops/all.ts'],
    '.ops/only-run.ts': flow('{ async run({ $ }) { await $`true` } }'),
    '.ops/number.ts': flow('{ matrix: { n: [1] }, run: ({ matrix }) => matrix.n.trim() }'),
    '.ops/two.ts': flow("{ uses: 'x', command: 'y' }"),
    '.ops/none.ts': flow('{ always: true }'),
  })
  expect(Object.keys(typeErrors(project)).sort()).toEqual(
    ['none', 'number', 'two'].map((id) => `.ops/${id}.ts`),
  )
})
