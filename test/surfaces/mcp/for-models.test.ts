import { expect, test } from 'vitest'
import { action, generatedProject, workflow } from '../../support/project.js'
import { connect } from './clients.js'

const tool = (fields: string) => action(`agentTool: true, ${fields}`)

test('stdout is sent once, in data, and the logs keep all else', async () => {
  const project = await generatedProject({
    '.ops/first.ts': tool(`command: 'echo one'`),
    '.ops/text.ts': tool(`needs: ['first'], command: 'echo one; echo careful >&2; echo; echo two'`),
    '.ops/lines.ts': tool(`outputFormat: 'lines', command: 'seq 3'`),
    '.ops/json.ts': tool(`outputFormat: 'json', command: \`printf '{\\n  "a": [1, 2]\\n}\\n'\``),
    '.ops/part.ts': tool(`run() { console.log('b'); return 'a b' }`),
    '.ops/long.ts': tool(`command: 'seq 4000; echo careful >&2'`),
    '.ops/huge.ts': tool(`command: 'seq 9000'`),
    '.ops/flow.ts': workflow(`agentTool: true, steps: { a: { uses: 'first' } }`),
  })
  const { call, callTool } = await connect('v1', project)
  const text = await call('text')
  expect(text).toMatchObject({ data: 'one\n\ntwo\n', logs: 'one\ncareful\n' })
  expect(project.read(text.logFile)).toContain('two')
  expect(await call('lines')).toMatchObject({ data: ['1', '2', '3'], logs: '' })
  expect(await call('json')).toMatchObject({ data: { a: [1, 2] }, logs: '' })
  expect(await call('part')).toMatchObject({ data: 'a b', logs: 'b\n' })
  expect(await call('long')).toMatchObject({ logs: 'careful\n', truncated: false })
  expect(await call('huge')).toMatchObject({ data: null, logs: expect.stringContaining('9000') })
  expect((await callTool('flow')).content[0].text.match(/one/g)).toHaveLength(1)
  expect(await project.call('first')).toMatchObject({ data: 'one\n', logs: 'one\n' })
})

test('a default is said in words too, but not in the generated spec', async () => {
  const project = await generatedProject({
    '.ops/it.ts': tool(`command: 'true', inputs: {
      count: { type: 'integer', description: 'How many', default: 2, maximum: 5 },
      dry: { type: 'boolean', description: 'Only look', default: false },
      size: { type: 'number', description: 'How big' },
    }`),
  })
  const [{ inputSchema }] = (await connect('v1', project)).tools
  expect(Object.values(inputSchema.properties).map(({ description }) => description)).toEqual([
    'How many. At most 5. Default: 2.',
    'Only look. Default: false.',
    'How big',
  ])
  expect(project.read('.ops/generated/tools/it.json')).not.toContain('Default')
})
