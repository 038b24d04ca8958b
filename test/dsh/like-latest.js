// A plugin that gives dsh 0.1.0 the interfaces in which dsh 0.1.5 differs, as its source has them.
import { Buffer } from 'node:buffer'
import { buffer } from 'node:stream/consumers'

export const inject = ['sandbox', 'connection', 'webServer']

export function apply(context) {
  const [sandbox, connection] = [context.sandbox, context.connection].map(Object.getPrototypeOf)
  const { confine } = sandbox
  sandbox.confine = async function (...call) {
    return confine.apply(this, call)
  }

  const handle = () => {
    throw new Error('cannot get property "webServer" without inject')
  }
  const { get } = Object.getOwnPropertyDescriptor(connection, 'rpc')
  Object.defineProperty(connection, 'rpc', {
    get() {
      return { ...get.call(this), handle }
    },
  })
  connection.fetch = { register: (route) => context.webServer.register(behindLogin(route)) }
  context.provide('likeLatest', {})
}

function behindLogin({ path, methods, fetch }) {
  if (!path.startsWith('/api/')) throw new Error('invalid exact Fetch route')
  const handler = async (request, response) => {
    const { method, headers } = request
    if (!headers.cookie?.includes('signed-in')) return void response.writeHead(401).end()
    if (!methods.includes(method)) return void response.writeHead(404).end()
    const body = await buffer(request)
    const reply = await fetch(
      new globalThis.Request(`http://dsh.invalid${path}`, { method, headers, body }),
    )
    response.writeHead(reply.status, Object.fromEntries(reply.headers))
    response.end(Buffer.from(await reply.arrayBuffer()))
  }
  return { kind: 'exact', path, handler }
}
