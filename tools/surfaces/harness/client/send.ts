import {
  CHANNEL,
  PING,
  SHARED_CHANNEL,
  SHARED_ENDPOINT,
  type TabReply,
  type TabRequest,
} from '../wire.js'
import type { Client } from './page.js'

const UNREACHABLE =
  'ops does not answer. Either dsh has stopped, or this conversation needs a preset of ops.'
const SIGNED_OUT = 'This browser is not signed in to dsh. Open the address that "dsh web" printed.'

type Call = TabRequest & { method: string }
type Channel = (call: Call, signal?: AbortSignal) => Promise<{ value?: TabReply }>

export type Send = (call: Call, signal?: AbortSignal) => Promise<unknown>

export function senderOf({ connection: { rpc } }: Client): Send {
  const channels: Channel[] = [
    (call, signal) => rpc.call(CHANNEL, call.method, call, signal),
    (call, signal) => rpc.call(SHARED_CHANNEL, SHARED_ENDPOINT, call, signal),
  ]
  let known: Channel | undefined

  // With a ping, since a call that is tried on both might run twice.
  async function find(sessionId: string): Promise<Channel> {
    let failure: unknown
    for (const channel of channels) {
      try {
        if ((await channel({ sessionId, method: PING })).value) return channel
      } catch (error) {
        failure = error
      }
    }
    throw failure
  }

  return async (call, signal) => {
    let reply: TabReply | undefined
    try {
      known ??= await find(call.sessionId)
      reply = (await known(call, signal)).value
    } catch (error) {
      if (!signal?.aborted) known = undefined
      if (String(error).includes('HTTP 401')) reply = { message: SIGNED_OUT }
    }
    if (reply && 'value' in reply) return reply.value
    throw new Error(reply?.message ?? UNREACHABLE)
  }
}
