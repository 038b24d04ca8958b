// How "/ops" and its reply look in the chat. Harness's own row shows one line, cut at its width.
import { COMMAND_NAME, CONTINUED, IS_RUNNING, STOP_COMMAND } from '../wire.js'
import { fillSlot, type Client, type React } from './page.js'
import type { Send } from './send.js'

const TYPED = 'ops-command-input'
const LOOK_EVERY_MS = 2000
const NO_REPLY = 'dsh stopped before this run replied. ".ops/ops audit" says how it ended.'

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

  function Progress({ sessionId, commandId }: { sessionId: string; commandId: string }): unknown {
    const [doubt, setDoubt] = react.useState('')
    const ask = (method: string): Promise<unknown> =>
      send({ sessionId, method, request: { commandId } })
    react.useEffect(() => {
      const look = (): void =>
        void ask(IS_RUNNING).then(
          (isRunning) => setDoubt(isRunning ? '' : NO_REPLY),
          (error: Error) => setDoubt(error.message),
        )
      const timer = setInterval(look, LOOK_EVERY_MS)
      return () => clearInterval(timer)
    }, [sessionId, commandId])

    const stop = (): void => void ask(STOP_COMMAND).catch(() => {})
    const button = element('button', { type: 'button', onClick: stop }, 'Stop')
    const parts = doubt ? [doubt] : ['In progress… ', button]
    return element('div', { className: 'ops-note', role: 'status' }, ...parts)
  }

  function Reply({ sessionId, node: { commandId, outcome } }: ReplyProps): unknown {
    if (!outcome) return element(Progress, { sessionId, commandId })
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
