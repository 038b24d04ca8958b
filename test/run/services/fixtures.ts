import { once } from 'node:events'
import { createServer } from 'node:http'
import { onTestFinished } from 'vitest'
import { stopServices } from '../../../tools/api/services.js'
import { action, createProject, isAlive } from '../../support/project.js'

export const PERSON = { caller: 'cli', sessionId: null }

/** A server of the test's own, on a free port of the loopback interface. */
export async function listen() {
  const server = createServer((_, response) => response.end()).listen(0, '127.0.0.1')
  await once(server, 'listening')
  onTestFinished(() => void server.close())
  return { server, port: server.address().port }
}

export async function freePorts(count) {
  const servers = await Promise.all(Array.from({ length: count }, listen))
  await Promise.all(servers.map(({ server }) => once(server.close(), 'close')))
  return servers.map(({ port }) => port)
}

/** A service that notes its process in `<name>.pid`, and its end in `stopped`. */
export function idle(name, fields = '') {
  const command = `trap 'echo ${name} >> stopped; exit' TERM INT; echo $$ > ${name}.pid; echo up; sleep 120 & wait`
  return action(
    `agentTool: true, service: { ready: { log: '^up$' } }, command: ${JSON.stringify(command)}, ${fields}`,
  )
}

export function serviceProject(files) {
  const project = createProject(files)
  onTestFinished(() => stopServices(project.root, { actor: PERSON }))
  const json = async (args, options) => {
    const { code, stdout } = await project.ops(['service', ...args, '--json'], options)
    return Object.assign(JSON.parse(stdout), { code })
  }
  return {
    ...project,
    service: json,
    isUp: (name) => project.exists(`${name}.pid`) && isAlive(project.read(`${name}.pid`)),
    kill: (name) => process.kill(Number(project.read(`${name}.pid`)), 'SIGKILL'),
  }
}
