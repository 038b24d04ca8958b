// How "/ops" and its reply look in the chat. Harness's own row shows one line, cut at its width.
import { COMMAND_NAME, CONTINUED, STOP_COMMAND } from '../wire.js'
import { fillSlot, type Client, type React } from './page.js'
import type { Send } from './send.js'

const TYPED = 'ops-command-input'

/** What Harness stores for a row whose page has gone. */
const PAGE_HAS_GONE = /^(This operation was|command) aborted$/

interface SessionEvent {
  type: string
  seq: number
  data: { name?: string; commandId?: string; args?: string }
}

interface Typed {
  seq: number
  text: string
}

interface ReplyProps {
  sessionId: string
  node: { commandId: string; outcome: { kind: 'success' | 'error'; text?: string } | null }
}

/** Harness shows a conversation as empty while it holds only replies. The typed line opens it. */
const typedLine = {
  kind: TYPED,
  target: 'chat',
  match: ({ type, data }: SessionEvent) =>
    type === 'command/run' && data.name === COMMAND_NAME && data.args?.trim() !== CONTINUED
      ? { id: String(data.commandId), role: 'start' }
      : null,
  start: (_: unknown, { event: { seq, data } }: { event: SessionEvent }): Typed => ({
    seq,
    text: `/${COMMAND_NAME}${data.args ?? ''}`.trimEnd(),
  }),
  update: ({ state }: { state: Typed }) => state,
  buildViewNode: (found: {
    key: string
    id: string
    state?: Typed
    start?: { location: object }
  }) =>
    found.state
      ? {
          key: found.key,
          id: found.id,
          kind: TYPED,
          target: 'chat',
          // Just before the reply, which has the event's own number.
          anchorSeq: found.state.seq - 0.5,
          location: found.start?.location ?? { kind: 'unresolved' },
          visibility: 'visible',
          data: found.state,
        }
      : null,
}

export function addCommandRows(client: Client, react: React, send: Send): void {
  const element: React['createElement'] = (...parts) => react.createElement(...parts)

  function TypedLine({ node }: { node: { data: Typed } }): unknown {
    return element('div', { className: 'ops-typed' }, node.data.text)
  }

  function Reply({ sessionId, node: { commandId, outcome } }: ReplyProps): unknown {
    if (!outcome) {
      const stop = (): void =>
        void send({ sessionId, method: STOP_COMMAND, request: { commandId } }).catch(() => {})
      const button = element('button', { type: 'button', onClick: stop }, 'Stop')
      return element('div', { className: 'ops-note', role: 'status' }, 'In progress… ', button)
    }
    const { kind, text = '' } = outcome
    if (kind === 'error' && PAGE_HAS_GONE.test(text)) {
      return element('div', { className: 'ops-note' }, 'The page was closed, and the run went on.')
    }
    const label = kind === 'error' ? 'ops failed' : 'ops succeeded'
    const props = { role: 'group', 'aria-label': label, tabIndex: 0 }
    return element('pre', { className: `ops-reply ${kind}`, ...props }, text)
  }

  // dsh 0.1.0 has the first of these services, and dsh 0.1.5 the second.
  client.inject(
    ['conversationEvents'],
    (found) => void found.conversationEvents.register(typedLine),
  )
  client.inject(['uiConversation'], (found) => void found.uiConversation.events.register(typedLine))
  fillSlot(client, { name: 'conversation.chat.node', key: TYPED }, TypedLine)
  fillSlot(client, { name: 'conversation.chat.commandview', key: COMMAND_NAME }, Reply)
}
