// A mask never becomes an input.
import { expect, test } from 'vitest'
import { action, createProject, workflow } from '../support/project.js'

const TOKEN = ['Vq7mZt2L', 'xR9bKw4N'].join('')
const env = { API_TOKEN: TOKEN }
const USE = action(`inputs: { value: { type: 'text', description: 'd' } },
  command: 'test ! -e broken; printf %s "$INPUT_VALUE" | tee got'`)
const sign = (fields = '') =>
  action(`secrets: ['API_TOKEN'], ${fields} command: 'printf x >> signed; printf "as $API_TOKEN"'`)
const SIGN_THEN_USE = `steps: { sign: { uses: 'sign' },
  use: { uses: 'use', needs: ['sign'], with: ({ steps }) => ({ value: steps.sign.data }) } }`

test('a value that only its key showed to be secret reaches the next action, and stays masked', async () => {
  const password = 'Unheard0f-' + 'Phrase'
  const project = createProject({
    '.ops/make.ts': action(`run: () => ({ user: 'app', password: 'Unheard0f-' + 'Phrase' })`),
    '.ops/use.ts': USE,
    '.ops/both.ts': action(`calls: ['make', 'use'], async run({ runAction }) {
      return runAction('use', { value: (await runAction('make')).password })
    }`),
  })
  const result = await project.run('both')
  expect([project.read('got'), result.data]).toEqual([password, '***'])
  expect(JSON.stringify([result, project.audit()])).not.toContain(password)
})

test('--resume runs a masked step again only if a later step may read it', async () => {
  const project = createProject({
    '.ops/sign.ts': sign(),
    '.ops/use.ts': USE,
    '.ops/reads.ts': workflow(SIGN_THEN_USE),
    '.ops/ignores.ts': workflow(
      "steps: { sign: { uses: 'sign' }, use: { uses: 'use', needs: ['sign'] } }",
    ),
    broken: '',
  })
  const [reads, ignores] = await Promise.all(
    ['reads', 'ignores'].map((id) => project.run(id, [], { env })),
  )
  expect(project.read(`.ops/.state/runs/${reads.runId}.jsonl`)).not.toContain(TOKEN)
  project.remove('broken')

  await project.run('ignores', ['--resume', ignores.runId], { env })
  expect(project.read('signed')).toBe('xx')
  const { data } = await project.run('reads', ['--resume', reads.runId], { env })
  expect([project.read('signed'), project.read('got')]).toEqual(['xxx', `as ${TOKEN}`])
  expect(data.use.data).toBe('as ***')
})

test('a retry keeps the true data of the steps that succeeded', async () => {
  const project = createProject({
    '.ops/sign.ts': sign(),
    '.ops/use.ts': action(`inputs: { value: { type: 'text', description: 'd' } },
      async run({ $, inputs }) {
        if ((await $\`printf x >> tries; cat tries\`).stdout === 'x') throw new OpsError('busy', { retryable: true })
        await $\`printf %s \${inputs.value} > got\`
      }`),
    '.ops/flow.ts': workflow(`retry: { maxAttempts: 2 }, ${SIGN_THEN_USE}`),
  })
  await project.run('flow', [], { env })
  expect([project.read('signed'), project.read('got')]).toEqual(['x', `as ${TOKEN}`])
})

test('a masked result in the cache serves a person, but not a step that reads it', async () => {
  const project = createProject({
    '.ops/sign.ts': sign('cache: { files: [] },'),
    '.ops/use.ts': USE,
    '.ops/flow.ts': workflow(SIGN_THEN_USE),
  })
  await project.run('sign', [], { env })
  expect((await project.run('sign', [], { env })).data).toBe('as ***')
  expect(project.read('signed')).toBe('x')
  expect((await project.run('flow', [], { env })).logs).toContain('runs again: its data')
  expect([project.read('signed'), project.read('got')]).toEqual(['xx', `as ${TOKEN}`])
})
