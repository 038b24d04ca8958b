import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { Context } from '@deepseek-ai/cordis'
import { expect, onTestFinished, test } from 'vitest'
import * as plugin from '../../../harness/index.js'
import { action, generatedProject, repository, waitFor } from '../../support/project.js'
import { runWhen, SERVICE } from '../panel/running-panel.js'

const FILES = {
  '.ops/greet.ts': action(`agentTool: true, command: 'echo hi',`),
  '.ops/private.ts': action(`command: 'touch private',`),
  '.ops/hidden.ts': action(`panelEntry: false, command: 'true',`),
}

/** The built plugin in Cordis. `workspaces` maps each conversation to its folder. */
function web(workspaces, ask) {
  const context = new Context()
  const routes = new Map()
  const handle = (channel, answer) => {
    if (routes.has(channel)) throw new Error('duplicate route')
    routes.set(channel, answer)
    return async () => void routes.delete(channel)
  }
  const get = (id) => workspaces[id] && { session: { header: { id, cwd: workspaces[id] } } }
  const services = {
    tools: { register: () => () => {} },
    connection: { rpc: { handle } },
    webServer: {},
    agents: { get },
    userQuestions: { ask },
  }
  for (const [name, service] of Object.entries(services)) context.provide(name, service)

  const module = pathToFileURL(join(repository, 'dist/harness.js')).href
  return {
    async mount({ root }) {
      const fiber = await context.plugin(plugin, { module, root })
      onTestFinished(() => fiber.dispose())
      await waitFor(() => routes.size > 0)
      return fiber
    },
    tabOf: (sessionId) => async (method, request) => {
      const gone = new AbortController().signal
      const { value: reply } = await routes.get('/ops')(method, { sessionId, request }, gone)
      if ('message' in reply) throw new Error(reply.message)
      return reply.value
    },
  }
}

const run = async (call, id) => runWhen(call, (await call('run', { id, values: {} })).key)
const idsIn = ({ groups }) => groups.flatMap(({ buttons }) => buttons.map(({ id }) => id))

test('asks Harness before what an agent may not run and before changed code', async () => {
  const project = await generatedProject(FILES)
  const asked = []
  const { mount, tabOf } = web({ one: project.root }, async ({ questions: [{ id, detail }] }) => {
    asked.push(detail)
    return { answers: [{ id, selected: ['Cancel'] }] }
  })
  await mount(project)
  const call = tabOf('one')

  expect((await run(call, 'greet')).output.head).toBe('hi\n')
  expect((await run(call, 'private')).result.error.code).toBe('DENIED')
  project.write({
    '.ops/greet.ts': action(`agentTool: true, command: 'echo changed',`),
    '.ops/added.ts': action(`command: 'true',`),
  })
  expect((await run(call, 'greet')).result.error.code).toBe('DENIED')
  expect(asked).toEqual([
    expect.stringContaining('Did you ask for it?'),
    expect.stringContaining('has changed'),
  ])
  expect(project.exists('private')).toBe(false)

  expect(idsIn(await call('catalog'))).toEqual(['greet', 'private'])
  const { catalogRevision } = await call('changes', { revision: 0 })
  await project.ops(['gen'])
  await waitFor(
    async () => (await call('changes', { revision: 0 })).catalogRevision > catalogRevision,
  )
  expect(idsIn(await call('catalog'))).toContain('added')
})

test('shows a conversation only its own runs, and only the entries of the panel', async () => {
  const project = await generatedProject(FILES)
  const { mount, tabOf } = web({ one: project.root, two: project.root, away: '/' })
  await mount(project)
  const [one, two] = [tabOf('one'), tabOf('two')]
  const { key, result } = await run(one, 'greet')
  const { runId } = result
  const fromTerminal = await project.run('greet')

  expect(await one('history', {})).toMatchObject([{ runId, caller: 'panel' }])
  expect((await one('logs', { runId })).head).toBe('hi\n')
  expect(await two('history', {})).toEqual([])
  expect((await two('changes', { revision: 0 })).runs).toEqual([])
  for (const [refused, message] of [
    [() => one('logs', { runId: fromTerminal.runId }), 'no run of this conversation'],
    [() => two('logs', { runId }), 'no run of this conversation'],
    [() => two('history', { sessionId: 'one' }), 'Bad request'],
    [() => two('stop', { key }), 'no such run'],
    [() => one('approveRequest', { requestId: runId, hash: 'a' }), 'Requests are answered in'],
    [() => one('denyRequest', { requestId: runId }), 'Requests are answered in'],
    [() => one('definition', { id: 'hidden' }), 'no action'],
    [() => tabOf('unknown')('catalog'), 'not open'],
    [() => tabOf('away')('catalog'), 'These actions belong to'],
  ]) {
    await expect(refused()).rejects.toThrow(message)
  }
})

test('shows and stops only the services of its own conversation', async () => {
  const project = await generatedProject({ '.ops/serve.ts': SERVICE })
  const { mount, tabOf } = web({ one: project.root, two: project.root })
  await mount(project)
  const [one, two] = [tabOf('one'), tabOf('two')]
  await run(one, 'serve')

  expect((await two('changes', { revision: 0 })).services).toEqual([])
  await expect(two('stopService', { id: 'serve' })).rejects.toThrow('not among')
  expect((await one('changes', { revision: 0 })).services).toMatchObject([{ id: 'serve' }])
  await one('stopService', { id: 'serve' })
  expect((await one('changes', { revision: 0 })).services).toEqual([])
})

test('serves two repositories on one route, which outlives the first', async () => {
  const [a, b] = await Promise.all(['a', 'b'].map((folder) => generatedProject(FILES, { folder })))
  const { mount, tabOf } = web({ a: a.root, b: b.root })
  const first = await mount(a)
  await mount(b)
  const repositoryOf = async (id) => (await tabOf(id)('catalog')).repository

  await expect.poll(() => repositoryOf('b')).toBe('b')
  expect(await repositoryOf('a')).toBe('a')
  await first.dispose()
  await expect.poll(() => repositoryOf('b')).toBe('b')
})
