import { createContext } from 'preact'
import { useContext, useLayoutEffect, useReducer, useRef } from 'preact/hooks'
import { messageOf } from '../../../../base/errors.js'
import type { Button } from '../../../../generate/emitters/panel.js'
import type {
  FormValues,
  PanelCatalog,
  RunView,
  ServiceView,
  Transport,
  WaitingRequest,
} from '../../protocol.js'

/** What a person has typed and opened. It outlives an edit that moves or breaks the script. */
export interface Draft {
  edits: FormValues
  isOpen: boolean
  errors: ReadonlyMap<string, string>
  /** The inputs that were masked in a record. Nothing runs until each has been typed. */
  toRetype: string[]
  /** How the form differs from the run that it was filled from. */
  notes: string[]
  /** The failed run that the form goes on from. */
  resume?: string
  wantsFocus: boolean
  showsGuide: boolean
  showsDefinition: boolean
  /** From this page's click until its run has ended. `edits` fill the form if they are refused. */
  start?: { key?: string; edits?: FormValues }
}

export interface State {
  catalog: PanelCatalog | null
  /** Those of the catalog, by id. */
  buttons: ReadonlyMap<string, Button>
  /** By action. */
  drafts: ReadonlyMap<string, Draft>
  /** By action, newest first. A list is replaced only when one of its runs changes. */
  runs: ReadonlyMap<string, RunView[]>
  /** Those that have ended by themselves too. */
  services: ServiceView[]
  requests: WaitingRequest[]
  /** The request whose review is open. It stays open if the request goes meanwhile. */
  reviewed: WaitingRequest | null
  /** The ids of the questions that this page has put off. They still wait. */
  putOff: readonly string[]
  /** Why the host does not answer. */
  outage: string | null
  /** Why the last request was refused. */
  refusal: string | null
  view: 'actions' | 'history'
  query: string
  /** The action whose history is shown, or '' for all. */
  historyOf: string
  /** An action or a service to bring into view. With `form`, the action's form opens on that. */
  revealed: { id: string; form?: Partial<Draft> } | null
  /** What an editor put in the address. */
  editor: { file?: string; selectedText?: string }
}

export function allRuns({ runs }: State): RunView[] {
  return [...runs.values()].flat()
}

export function labelOf({ buttons }: State, actionId: string): string {
  return buttons.get(actionId)?.label ?? actionId
}

/** The change that brings an action or a service into view, from wherever the page is. */
export function revealing(id: string, form?: Partial<Draft>): Partial<State> {
  return { view: 'actions', query: '', revealed: { id, form } }
}

export class Store {
  state: State
  readonly call: Transport
  readonly #listeners = new Set<() => void>()

  constructor(transport: Transport, initial: Partial<State>) {
    this.call = transport
    this.state = {
      catalog: null,
      buttons: new Map(),
      drafts: new Map(),
      runs: new Map(),
      services: [],
      requests: [],
      reviewed: null,
      putOff: [],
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

/** Whether the host does not answer. */
export function useCutOff(): boolean {
  return useSelected((state) => state.outage !== null)
}
