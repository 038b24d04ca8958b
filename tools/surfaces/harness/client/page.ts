// The parts of Harness's React, of its client context and of the DOM that the plugin uses.
import type { TabReply, TabRequest } from '../wire.js'

export interface React {
  createElement(type: unknown, props: object | null, ...children: unknown[]): unknown
  useState(initial: string): [string, (next: string) => void]
  useRef(initial: null): { current: unknown }
  useEffect(start: () => () => void, dependencies: unknown[]): void
}

export interface NodeRegistry {
  register(definition: object): unknown
}

export interface Client {
  slots: {
    inject(name: string, register: () => unknown): void
    register<Props>(entry: object, component: (props: Props) => unknown): unknown
  }
  connection: {
    rpc: {
      call(...call: [string, string, TabRequest, AbortSignal?]): Promise<{ value?: TabReply }>
    }
  }
  inject(
    names: string[],
    use: (services: {
      conversationEvents: NodeRegistry
      uiConversation: { events: NodeRegistry }
    }) => void,
  ): unknown
  effect(start: () => () => void): unknown
}

export interface PageElement {
  textContent: string | null
  closest(selector: string): PageElement | null
  remove(): void
}

export interface Click extends Pick<Event, 'preventDefault' | 'stopPropagation'> {
  /** Which click of a quick series this is. 0 from a keyboard. */
  detail: number
  target: PageElement
}

export interface Page {
  head: { append(element: PageElement): void }
  createElement(name: string): PageElement
  addEventListener(
    type: 'click',
    listener: (click: Click) => void,
    options: { capture: true; signal: AbortSignal },
  ): void
}

export function fillSlot<Props>(
  { slots }: Client,
  entry: { name: string } & Record<string, unknown>,
  component: (props: Props) => unknown,
): void {
  slots.inject(entry.name, () => slots.register(entry, component))
}
