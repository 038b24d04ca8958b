import { isRecord } from '../../../base/json.js'
import type { Web } from '../plugin/host.js'
import { CHANNEL, SHARED_CHANNEL, SHARED_ENDPOINT, type TabReply } from '../wire.js'

type Answer = (method: string, payload: unknown, gone: AbortSignal) => Promise<TabReply>

/** Takes the browser's calls in the way that this dsh offers. Returns how to give that up. */
export function listen({ connection }: Web, answer: Answer): () => Promise<void> {
  // dsh 0.1.5 still has `rpc.handle`, but there it throws for any plugin.
  if (connection.fetch) {
    return connection.fetch.register({
      path: `${SHARED_CHANNEL}/${SHARED_ENDPOINT}`,
      methods: ['POST'],
      requestBody: 'buffered',
      fetch: (request) => answerFetch(request, answer),
    })
  }
  return connection.rpc.handle(
    CHANNEL,
    async (...call) => ({ ok: true, value: await answer(...call) }),
    { authority: 'loopback' },
  )
}

/** dsh has checked the origin and the login. The envelope is that of its own calls. */
async function answerFetch(request: Request, answer: Answer): Promise<Response> {
  if (!/^application\/json\s*(;|$)/i.test(request.headers.get('content-type') ?? '')) {
    return new Response('The body must be application/json.', { status: 415 })
  }
  const body = await request.json().catch(() => undefined)
  const { rpcId, payload } = isRecord(body) ? body : ({} as Record<string, unknown>)
  if (!isRecord(payload) || typeof payload.method !== 'string') {
    return new Response('The body is no call of the Ops tab.', { status: 400 })
  }
  const value = await answer(payload.method, payload, request.signal)
  return Response.json({ type: 'server-response', rpcId, result: { ok: true, value } })
}
