import { randomUUID } from 'node:crypto'
import type { JSONRPCMessage } from '@modelcontextprotocol/server'
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio'
import { isRecord } from '../../base/json.js'

const WRAPPED = randomUUID()

/**
 * Lets all arguments through to ops, which answers bad ones in words that a model can act on, and
 * audits them. The SDK would refuse any that are not an object, and hang up on large ones.
 */
export class LenientTransport extends StdioServerTransport {
  constructor(private readonly onClosed: () => void) {
    super(process.stdin, process.stdout, { maxBufferSize: Infinity })
  }

  override start(): Promise<void> {
    const deliver = this.onmessage
    this.onmessage = (message) => deliver?.(wrapArguments(message))
    return super.start()
  }

  override async close(): Promise<void> {
    await super.close()
    this.onClosed()
  }
}

/** The arguments as the client sent them. */
export function unwrapArguments(args: Record<string, unknown> = {}): unknown {
  return WRAPPED in args ? args[WRAPPED] : args
}

function wrapArguments(message: JSONRPCMessage): JSONRPCMessage {
  if (!('method' in message) || message.method !== 'tools/call') return message
  const args = message.params?.arguments
  if (args === undefined || isRecord(args)) return message
  return { ...message, params: { ...message.params, arguments: { [WRAPPED]: args } } }
}
