// What the official clients hide: the bytes on the wire, and the life of the process.
import { expect, test } from 'vitest'
import { action, generatedProject, isAlive, waitFor } from '../../support/project.js'

const _meta = {
  'io.modelcontextprotocol/protocolVersion': '2026-07-28',
  'io.modelcontextprotocol/clientInfo': { name: 'test', version: '1' },
  'io.modelcontextprotocol/clientCapabilities': { elicitation: { form: {} } },
}

function serve(project) {
  const server = project.start(['mcp'], { input: null })
  // Throws if a line is anything but JSON.
  const messages = () =>
    server.output.stdout
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line))
  let lastId = 0
  const send = (params) => {
    const request = {
      jsonrpc: '2.0',
      id: ++lastId,
      method: 'tools/call',
      params: { ...params, _meta },
    }
    server.child.stdin.write(`${JSON.stringify(request)}\n`)
    return lastId
  }
  const call = async (params) => {
    const sent = send(params)
    const response = () => messages().find(({ id }) => id === sent)
    await waitFor(response)
    return response()
  }
  return { ...server, messages, send, call }
}

test('writes only protocol messages, whatever a script prints or a client sends', async () => {
  const project = await generatedProject({
    '.ops/noisy.ts': action(
      `agentTool: true, run() { console.log('running'); execSync('echo child', { stdio: 'inherit' }) }`,
      `import { execSync } from 'node:child_process'; console.log('importing')`,
    ),
  })
  const server = serve(project)
  server.child.stdin.write('not json\n{"nor":"json-rpc"}\n')
  const { result } = await server.call({ name: 'noisy' })
  expect(result.structuredContent.logs).toContain('running\nchild\n')
  server.child.stdin.end()
  expect((await server.done).code).toBe(0)
  expect(server.messages()).toHaveLength(1)
})

test('takes an answer once, and only for the call that was asked about', async () => {
  const project = await generatedProject({
    '.ops/drop.ts':
      action(`agentTool: true, effect: 'destructive', command: 'echo "$INPUT_TABLE" >> dropped',
      inputs: { table: { type: 'string', description: 'Which', required: true } }`),
  })
  const server = serve(project)
  const drop = { name: 'drop', arguments: { table: 'scratch' } }
  const inputResponses = { approval: { action: 'accept', content: { approve: true } } }
  const errorOf = async (params) =>
    (await server.call({ ...drop, inputResponses, ...params })).error

  const unasked = await server.call({ ...drop, inputResponses })
  expect(unasked.result.resultType).toBe('input_required')
  const unanswered = await server.call({ ...drop, requestState: unasked.result.requestState })
  const { requestState } = unanswered.result

  expect(await errorOf({ requestState: 'made-up' })).toMatchObject({ code: -32602 })
  expect(await errorOf({ requestState, arguments: { table: 'users' } })).toMatchObject({
    code: -32602,
  })
  expect(await errorOf({ requestState })).toBeUndefined()
  expect(await errorOf({ requestState })).toMatchObject({ code: -32602 })
  expect(project.read('dropped')).toBe('scratch\n')
})

test.each([
  ['stdin closes', (child) => child.stdin.end()],
  ['it gets SIGTERM', (child) => child.kill('SIGTERM')],
])('stops running and waiting calls, and exits, when %s', async (_, leave) => {
  const project = await generatedProject({
    '.ops/slow.ts': action(
      `agentTool: true, command: 'sleep 300 & echo $! > pid.tmp; mv pid.tmp pid; wait'`,
    ),
    '.ops/ask.ts': action(`agentTool: true, confirm: true, command: 'true'`),
  })
  const server = serve(project)
  await server.call({ name: 'ask' })
  server.send({ name: 'slow' })
  await waitFor(() => project.exists('pid'))

  leave(server.child)
  expect(await server.done).toMatchObject({ code: 0, stderr: '' })
  expect(isAlive(project.read('pid'))).toBe(false)
  const cancelled = project.audit().filter(({ errorCode }) => errorCode === 'CANCELLED')
  expect(cancelled.map(({ actionId }) => actionId).sort()).toEqual(['ask', 'slow'])
})
