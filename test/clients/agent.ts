import { on, once } from 'node:events'
import { existsSync } from 'node:fs'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { fileURLToPath } from 'node:url'
import { expect, onTestFinished } from 'vitest'
import { findOnPath, testWith } from '../support/programs.js'
import { createProject, generatedProject, start } from '../support/project.js'
import { codex, MODEL_PORT } from './real-clients.js'

const OFFLINE = fileURLToPath(new URL('offline.js', import.meta.url))

export const clientTest = testWith(
  existsSync(codex.program) && findOnPath('bwrap'),
  'Install bubblewrap, and run: npm ci --prefix test/clients --ignore-scripts',
)

export async function projectFor({ name }, files) {
  const project = await generatedProject(files)
  project.install()
  project.git('init', '-q')
  expect((await project.ops(['mcp', 'install', name])).code).toBe(0)
  return project
}

/**
 * Starts a real client with a home of its own and no network. The test plays its model: each of
 * `call` and `shell` answers the open request with one tool call, and gives what came back.
 */
export async function startAgent(
  client,
  project,
  { cwd = '.', env = {}, args = client.args } = {},
) {
  const home = createProject(client.home, { folder: 'home' })
  let replies = 0
  const reply = (response, call) => {
    response.setHeader('content-type', 'text/event-stream')
    const events = client.events(`reply-${replies++}`, call)
    response.end(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''))
  }
  const model = createServer(async (request, response) => {
    const body = await json(request).catch(() => ({}))
    // A request without tools asks for a title or the like.
    if (body.tools?.length) model.emit('turn', { body, response })
    else reply(response)
  })
  const turns = on(model, 'turn')
  await once(model.listen(home.path('model.sock')), 'listening')
  onTestFinished(() => void model.close().closeAllConnections())

  const namespace = ['--dev-bind', '/', '/', '--unshare-net', '--die-with-parent']
  const bridge = [process.execPath, OFFLINE, home.path('model.sock'), MODEL_PORT, home.path('pid')]
  const running = start('bwrap', [...namespace, ...bridge, client.program, ...args], {
    cwd: project.path(cwd),
    env: { HOME: home.root, SHELL: '/bin/bash', ...client.env, ...env },
    detached: true,
  })
  onTestFinished(() => {
    if (running.child.exitCode === null) process.kill(-running.child.pid, 'SIGKILL')
  })

  const nextTurn = async () => {
    const { value, ...ended } = await Promise.race([turns.next(), running.done])
    if (!value) throw new Error(`${client.name} has ended: ${JSON.stringify(ended)}`)
    return value[0]
  }
  let turn = await nextTurn()
  const send = async (call) => {
    reply(turn.response, call)
    turn = await nextTurn()
    return client.lastOutput(turn.body)
  }
  const shell = (command) => send(client.shell(command))
  const tools = () => client.toolsIn(turn.body)
  // Codex does not wait for its servers before the first request.
  for (let tries = 0; tools().length === 0 && tries < 30; tries++) await shell(`sleep 1 # ${tries}`)

  return {
    tools,
    shell,
    call: (name, inputs = {}) => send(client.tool(name, inputs)),
    /** Makes a call, and does not wait for its answer. */
    begin: (name, inputs = {}) => reply(turn.response, client.tool(name, inputs)),
    /** As Ctrl-C, but to the client alone, which must pass it on. */
    interrupt: () => process.kill(Number(home.read('pid')), 'SIGINT'),
    finish() {
      reply(turn.response)
      return running.done
    },
  }
}
