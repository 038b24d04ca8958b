import { expect, test } from 'vitest'
import { serve } from '../../support/http.js'
import { action, config, createProject, workflow } from '../../support/project.js'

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
