import { readdirSync } from 'node:fs'
import { expect, test } from 'vitest'
import { serve } from '../../support/http.js'
import { action, config, createProject, generatedProject, workflow } from '../../support/project.js'

test('posts redacted outcomes as text, to the hooks that want them', async () => {
  const { url, requests } = await serve()
  const project = createProject({
    '.ops/ops.config.ts': config(`notify: [{ urlSecret: 'SLACK', format: 'slack', on: 'failure' },
      { urlSecret: 'FEISHU', format: 'feishu', on: ['failure'] }, { urlSecret: 'HOOK', format: 'json', actions: ['good'] }]`),
    '.ops/good.ts': action('command: \'echo "[$SLACK]"\''),
    '.ops/bad.ts': action(
      `secrets: ['A_TOKEN'], run({ secrets }) { throw new OpsError('<!channel> <at user_id="all"> ' + secrets.A_TOKEN) }`,
    ),
    '.ops/flow.ts': workflow(
      "steps: { good: { uses: 'good' }, bad: { uses: 'bad', needs: ['good'] } }",
    ),
  })
  const env = {
    SLACK: `${url}/slack`,
    FEISHU: `${url}/feishu`,
    HOOK: `${url}/json`,
    A_TOKEN: 'kilo-12345678',
  }

  expect((await project.run('flow', [], { env })).data.good.data).toBe('[]\n')

  expect(Object.fromEntries(requests.map(({ path, body }) => [path, body]))).toMatchObject({
    '/json': { ok: true, actionId: 'good', caller: 'cli', error: null },
    '/slack': {
      text: expect.stringMatching(/^flow failed \(FAILED\)[^]*&lt;!channel&gt; .* \*\*\*$/),
    },
    '/feishu': { msg_type: 'text', content: { text: expect.stringMatching(/^[^<]*\*\*\*$/) } },
  })
  expect(requests).toHaveLength(3)
})

test('a notification that fails is a warning that hides the URL, and changes no result', async () => {
  const { url } = await serve(({ path }) =>
    path === '/feishu' ? { body: { code: 19021 } } : { status: 500 },
  )
  const project = createProject({
    '.ops/ops.config.ts': config(
      "notify: [{ urlSecret: 'DOWN' }, { urlSecret: 'UNSET' }, { urlSecret: 'JUNK' }, { urlSecret: 'FEISHU', format: 'feishu' }]",
    ),
    '.ops/it.ts': action("command: 'echo hi'"),
  })
  const env = { DOWN: `${url}/down`, JUNK: 'junk-12345', FEISHU: `${url}/feishu` }
  const { code, stdout, stderr } = await project.ops(['run', 'it'], { env })
  expect([code, stdout]).toEqual([0, 'hi\n'])
  expect(stderr.match(/(?<=notify ).*/g).sort()).toEqual([
    'DOWN: it answered 500.',
    'FEISHU: it answered with the code 19021.',
    'JUNK: it is not a URL.',
    'UNSET: it is not set.',
  ])
  expect(await project.run('it', [], { env })).toMatchObject({ ok: true, logs: 'hi\n' })
})

const NOTE = "inputs: { note: { type: 'text', description: 'd' } }"

test('with details, a post says who ran what, and json holds the audit record', async () => {
  const { url, requests } = await serve()
  const project = createProject({
    '.ops/ops.config.ts': config(`notify: [{ urlSecret: 'SLACK', format: 'slack', details: true },
      { urlSecret: 'HOOK', details: true }, { urlSecret: 'PLAIN' }]`),
    '.ops/it.ts': action(`${NOTE}, confirm: true, command: 'git commit -q --allow-empty -m Next'`),
  })
  project.git('init', '-q')
  project.git('commit', '-q', '--allow-empty', '-m', 'Start')
  const commit = project.git('rev-parse', 'HEAD').trim()
  const env = { SLACK: `${url}/s`, HOOK: `${url}/j`, PLAIN: `${url}/p`, A_TOKEN: 'kilo-12345678' }

  await project.run('it', ['--yes', '--note=<!here> kilo-12345678\nUser: boss'], { env })

  const posts = Object.fromEntries(requests.map(({ path, body }) => [path, body]))
  const end = project.audit().at(-1)
  expect(posts['/j']).toEqual({ ...posts['/p'], record: end })
  expect(posts['/p'].record).toBeUndefined()
  expect(posts['/s'].text.split('\n').slice(1)).toEqual([
    `User: ${end.user}`,
    `Commit: ${commit}`,
    `Approved by: ${end.approvedBy}`,
    'Inputs: {"note":"&lt;!here&gt; ***\\nUser: boss"}',
  ])
})

test('a post names the approval of a step below the run, or of the workflow above it', async () => {
  const { url, requests } = await serve()
  const project = createProject({
    '.ops/ops.config.ts': config(`notify: [{ urlSecret: 'HOOK', details: true, actions: ['late'] },
      { urlSecret: 'HOOK', details: true, format: 'slack', actions: ['free', 'late'] }]`),
    '.ops/free.ts': action("command: 'true'"),
    '.ops/late.ts': workflow(`steps: { one: { uses: 'early', confirm: 'Go on?' },
      two: { uses: 'free', needs: ['one'] } }`),
    '.ops/early.ts': workflow("steps: { one: { uses: 'free' } }"),
  })

  await project.run('late', ['--yes'], { env: { HOOK: url } })

  const { approvedBy } = project.audit().find(({ actionId }) => actionId === 'early')
  const lines = requests.flatMap(({ body }) => /(?<=Approved by: ).*/.exec(body.text) ?? [])
  expect(lines).toEqual([`${approvedBy} (for early)`, 'no one', `${approvedBy} (for early)`])
  expect(requests.find(({ body }) => body.record).body.approvals).toEqual([
    { actionId: 'early', approvedBy },
  ])
})

test('a password that is not valid is not quoted in a post', async () => {
  const { url, requests } = await serve()
  const project = createProject({
    '.ops/ops.config.ts': config("notify: [{ urlSecret: 'HOOK', on: 'refused', details: true }]"),
    '.ops/it.ts': action(`command: 'true',
      inputs: { password: { type: 'string', description: 'd', pattern: '^[a-z]+$' } }`),
  })
  await project.run('it', ['--password=Kilo-1234'], { env: { HOOK: url } })
  expect(requests).toMatchObject([{ body: { error: { code: 'INVALID_INPUT' } } }])
  expect(JSON.stringify(requests)).not.toContain('Kilo-1234')
})

test('a refusal is posted only where "refused" is asked for, whoever refuses', async () => {
  const { url, requests } = await serve()
  const project = await generatedProject({
    '.ops/ops.config.ts': config(`envFile: '.env', notify: [{ urlSecret: 'ALWAYS' },
      { urlSecret: 'HOOK', on: 'refused', details: true },
      { urlSecret: 'STEP', on: 'refused', format: 'slack', actions: ['count'] }]`),
    '.env': `ALWAYS=${url}/always\nHOOK=${url}/hook\nSTEP=${url}/step\n`,
    '.ops/drop.ts': action("effect: 'destructive', command: 'true'"),
    '.ops/ci-only.ts': action("callers: ['ci'], on: { push: true }, command: 'true'"),
    '.ops/keyed.ts': action("secrets: ['A_TOKEN'], command: 'true'"),
    '.ops/count.ts': action("inputs: { n: { type: 'integer', description: 'd' } }, run() {}"),
    '.ops/outer.ts': action("calls: ['count'], run: (it) => it.runAction('count', { n: 'x' })"),
  })

  for (const id of ['drop', 'ci-only', 'keyed']) expect((await project.run(id)).ok).toBe(false)
  await project.run('drop', ['--remote'])
  await project.call('drop')

  expect(
    requests.map(({ path, body }) => [path, body.event, body.caller, body.error.code]),
  ).toEqual([
    ['/hook', 'refused', 'cli', 'CONFIRMATION_REQUIRED'],
    ['/hook', 'refused', 'cli', 'DENIED'],
    ['/hook', 'refused', 'cli', 'MISSING_SECRET'],
    ['/hook', 'refused', 'cli', 'DENIED'],
    ['/hook', 'refused', 'agent', 'DENIED'],
  ])
  expect(requests.map(({ body }) => body.record)).toEqual(project.audit())

  await project.run('outer')
  expect(requests.slice(5)).toMatchObject([
    {
      path: '/step',
      body: { text: expect.stringMatching(/^count was refused \(INVALID_INPUT\)/) },
    },
    { path: '/always', body: { actionId: 'outer' } },
  ])
})

/** `answer` gives the status for the note of a post. */
async function flakyHook(format = 'json') {
  const hook = { answer: () => 503, taken: [] }
  const { url } = await serve(({ body }) => {
    const note = body.record?.inputs.note ?? body.text
    const status = hook.answer(note)
    if (status === 200) hook.taken.push(note)
    return { status }
  })
  const project = createProject({
    '.ops/ops.config.ts': config(
      `notify: [{ urlSecret: 'HOOK', format: '${format}', details: true }]`,
    ),
    '.ops/it.ts': action(`${NOTE}, command: 'true'`),
  })
  const run = (note) => project.ops(['run', 'it', `--note=${note}`], { env: { HOOK: url } })
  const kept = () => readdirSync(project.path('.ops/.state/outbox/HOOK'))
  return { hook, project, run, kept, url }
}

test('a post that fails is kept without its URL, and sent once and in order with a later one', async () => {
  const { hook, project, run, kept, url } = await flakyHook()
  expect((await run('a')).stderr).toContain('kept, and goes with the next one to HOOK.')
  await project.ops(['run', 'it', '--note=unset'])
  expect(project.read(`.ops/.state/outbox/HOOK/${kept()[0]}`)).not.toContain(url)

  hook.answer = () => 200
  await Promise.all(['c', 'c', 'c'].map(run))

  expect(hook.taken.filter((note) => note !== 'c')).toEqual(['a', 'unset'])
  expect([hook.taken.length, kept()]).toEqual([5, []])
})

test('a post that is never taken, or a damaged one, holds up no other', async () => {
  const { hook, project, run } = await flakyHook()
  for (const note of ['poison', 'b']) await run(note)
  project.write({ '.ops/.state/outbox/HOOK/1-aa.json': '{"v":' })
  hook.answer = (note) => (note === 'poison' ? 400 : 200)
  expect((await run('c')).stderr).not.toContain('warning')
  expect(hook.taken).toEqual(['c', 'b'])
})

test('a late post says when it happened, and has no details once the config has none', async () => {
  const { hook, project, run } = await flakyHook('slack')
  await run('private')
  project.write({
    '.ops/ops.config.ts': config("notify: [{ urlSecret: 'HOOK', format: 'slack' }]"),
  })
  hook.answer = () => 200
  await run('b')
  expect(hook.taken).toEqual([
    expect.stringMatching(/^it succeeded.*\nThis is late\. It happened at \d{4}-\S+Z\.$/),
    expect.stringMatching(/^it succeeded.*$/),
  ])
})

test('keeps the newest 100 posts, and says when one is dropped', async () => {
  const { project, run, kept } = await flakyHook()
  await run('a')
  const post = project.read(`.ops/.state/outbox/HOOK/${kept()[0]}`)
  for (let n = 100; n < 199; n++) {
    project.write({ [`.ops/.state/outbox/HOOK/1000000000${n}-aa.json`]: post })
  }
  expect((await run('b')).stderr).toContain('the oldest is dropped')
  expect([kept().length, kept().sort()[0]]).toEqual([100, '1000000000101-aa.json'])
})
