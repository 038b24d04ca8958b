import { createContext } from 'preact'
import { useContext, useLayoutEffect, useReducer, useRef } from 'preact/hooks'
import { messageOf } from '../../../base/errors.js'
import type { FormValues, PanelCatalog, RunView, ServiceView, Transport } from '../protocol.js'

export interface State {
  catalog: PanelCatalog | null
  /** By action, newest first. A list is replaced only when one of its runs changes. */
  runs: ReadonlyMap<string, RunView[]>
  services: ServiceView[]
  /** Why the host does not answer. */
  outage: string | null
  /** Why the last request was refused. */
  refusal: string | null
  view: 'actions' | 'history'
  query: string
  /** The action whose history is shown, or '' for all. */
  historyOf: string
  /** An entry to bring into view. With `values`, its form opens on them. */
  revealed: { id: string; values?: FormValues } | null
  /** What an editor put in the address. */
  editor: { file?: string; selectedText?: string }
}

export class Store {
  state: State
  readonly call: Transport
  readonly #listeners = new Set<() => void>()

  constructor(transport: Transport, initial: Partial<State>) {
    this.call = transport
    this.state = {
      catalog: null,
      runs: new Map(),
      services: [],
      outage: null,
      refusal: null,
      view: 'actions',
      query: '',
      historyOf: '',
      revealed: null,
      editor: {},
      ...initial,
    }
  }

  update(change: Partial<State>): void {
    this.state = { ...this.state, ...change }
    for (const listener of this.#listeners) listener()
  }

  subscribe(listener: () => void): () => void {
    this.#listeners.add(listener)
    return () => this.#listeners.delete(listener)
  }

  /**
   * Awaits a request that a click made. If the host refuses it, this shows why at the top of the
   * page and returns undefined.
   */
  async attempt<Value>(request: Promise<Value>): Promise<Value | undefined> {
    this.update({ refusal: null })
    try {
      return await request
    } catch (error) {
      this.update({ refusal: messageOf(error) })
      return undefined
    }
  }
}

export const StoreContext = createContext<Store | null>(null)

export function useStore(): Store {
  return useContext(StoreContext)!
}

/** Draws a component again only when its part changes, so one run does not redraw every entry. */
export function useSelected<Part>(select: (state: State) => Part): Part {
  const store = useStore()
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0)
  const part = select(store.state)
  const isStale = useRef<() => boolean>(() => false)
  isStale.current = () => select(store.state) !== part
  useLayoutEffect(() => store.subscribe(() => isStale.current() && redraw()), [store])
  return part
}
