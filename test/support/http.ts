import { once } from 'node:events'
import { createServer, type IncomingHttpHeaders, type OutgoingHttpHeaders } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import { onTestFinished } from 'vitest'

interface Received {
  method: string | undefined
  path: string
  query: Record<string, string>
  headers: IncomingHttpHeaders
  body: unknown
}

interface Reply {
  status?: number
  headers?: OutgoingHttpHeaders
  body?: unknown
}

/** Undefined is a 404. */
type Answer = (request: Received, all: Received[]) => Reply | undefined | Promise<Reply | undefined>

/** A server on loopback, which records each request and replies with what `answer` gives. */
export async function serve(
  answer: Answer = () => ({}),
  afterTest: (close: () => void) => void = onTestFinished,
) {
  const requests: Received[] = []
  const server = createServer(async (incoming, response) => {
    const sent = await text(incoming)
    const { pathname: path, searchParams } = new URL(incoming.url ?? '/', 'http://127.0.0.1')
    const request: Received = {
      method: incoming.method,
      path,
      query: Object.fromEntries(searchParams),
      headers: incoming.headers,
      body: sent ? JSON.parse(sent) : undefined,
    }
    requests.push(request)
    const {
      status = 200,
      headers = {},
      body = {},
    } = (await answer(request, requests)) ?? { status: 404 }
    response
      .writeHead(status, { 'content-type': 'application/json', ...headers })
      .end(status === 204 ? undefined : body instanceof Uint8Array ? body : JSON.stringify(body))
  }).listen(0, '127.0.0.1')
  afterTest(() => void server.close().closeAllConnections())
  await once(server, 'listening')
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests }
}
