import type { VNode } from 'preact'
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks'
import type { PanelCatalog } from '../protocol.js'
import { Entry } from './entry.js'
import { count } from './format.js'
import { useJustChanged, useRememberedSet } from './hooks.js'
import { Icon } from './icons.js'
import { useSelected } from './store.js'

/** A longer list comes in blocks, and the browser styles only those that are near the screen. */
const LONG_LIST = 100
const BLOCK = 16
const ENTRY_HEIGHT = 70
const SCREENFUL = 16
const TYPING_PAUSE_MS = 150
const NEW_AND_BROKEN = 'Needs fixing'

interface Item {
  id: string
  /** What a search looks through, in lower case. */
  text: string
  /**
   * The node is made once for each catalog. Preact skips a node that it has seen, which keeps a
   * search quick.
   */
  node: VNode
}

export function ActionList({ catalog }: { catalog: PanelCatalog }): VNode {
  const query = useSelected((state) => state.query)
  const lastGroups = useRef(new Map<string, string>())
  const groups = useMemo(() => toGroups(catalog, lastGroups.current), [catalog])
  const [folded, toggle] = useRememberedSet(`ops-panel:folded:${catalog.repository}`)
  const revealed = useSelected((state) => state.revealed)
  useLayoutEffect(() => {
    const name = revealed && lastGroups.current.get(revealed.id)
    if (name && folded.has(name)) toggle(name)
  }, [revealed])

  const words = query.toLowerCase().split(/\s+/).filter(Boolean)
  const isSearching = words.length > 0
  const items = groups.flatMap(([, members]) => members)
  const found = new Set(items.filter(({ text }) => words.every((word) => text.includes(word))))
  const isLong = items.length > LONG_LIST
  const isOpen = (name: string): boolean => isSearching || !folded.has(name)
  // A keystroke draws one screenful, and the rest follows when the typing pauses.
  const isTyping = useJustChanged(query, TYPING_PAUSE_MS) && isLong && !revealed
  const due = groups
    .flatMap(([name, members]) => (isOpen(name) ? members : []))
    .filter((item) => found.has(item))
  const drawn = new Set(isTyping ? due.slice(0, SCREENFUL) : due)
  return (
    <div>
      <p role="status" class={found.size > 0 ? 'unseen' : 'empty'}>
        {items.length === 0
          ? 'There are no actions yet. Add a script to .ops/, and it appears here.'
          : isSearching && (found.size ? count(found.size, 'result') : 'No action matches.')}
      </p>
      {groups.map(([name, members]) => {
        const shown = members.filter((item) => found.has(item)).length
        return (
          <section key={name} class="group" hidden={shown === 0}>
            <h2>
              <button
                type="button"
                aria-expanded={isOpen(name)}
                disabled={isSearching}
                onClick={() => toggle(name)}
              >
                <Icon name="chevron" />
                <span>{name}</span>
                <span class="tally" aria-hidden="true">
                  {shown}
                </span>
              </button>
            </h2>
            <div class="card" hidden={!members.some((item) => drawn.has(item))}>
              {isLong ? inBlocks(members, drawn) : rows(members, drawn)}
            </div>
          </section>
        )
      })}
    </div>
  )
}

function rows(items: Item[], drawn: Set<Item>): VNode[] {
  return items.map((item) => (
    <div key={item.id} class="row" hidden={!drawn.has(item)}>
      {item.node}
    </div>
  ))
}

function inBlocks(items: Item[], drawn: Set<Item>): VNode[] {
  return Array.from({ length: Math.ceil(items.length / BLOCK) }, (_, index) => {
    const members = items.slice(index * BLOCK, (index + 1) * BLOCK)
    const height = members.filter((item) => drawn.has(item)).length * ENTRY_HEIGHT
    return (
      <div
        class="row block"
        hidden={height === 0}
        style={{ containIntrinsicHeight: `${height}px` }}
      >
        {rows(members, drawn)}
      </div>
    )
  })
}

/** A broken script has no category, so it stays in the group where it was last seen. */
function toGroups(catalog: PanelCatalog, lastGroups: Map<string, string>): [string, Item[]][] {
  const groups = new Map<string, Item[]>([[NEW_AND_BROKEN, []]])
  const add = (group: string, id: string, words: string[], node: VNode): void => {
    if (!groups.has(group)) groups.set(group, [])
    groups.get(group)?.push({ id, text: [group, id, ...words].join('\n').toLowerCase(), node })
  }
  for (const { name, buttons } of catalog.groups) {
    for (const button of buttons) {
      lastGroups.set(button.id, name)
      add(name, button.id, [button.label, button.description], <Entry button={button} />)
    }
  }
  for (const script of catalog.broken) {
    const group = lastGroups.get(script.id) ?? NEW_AND_BROKEN
    add(group, script.source, script.diagnostics, <BrokenScript {...script} />)
  }
  return [...groups].filter(([, items]) => items.length > 0)
}

function BrokenScript({ id, diagnostics }: PanelCatalog['broken'][number]): VNode {
  return (
    <div class="entry">
      <div class="title">
        <h3>{id}</h3>
        <span class="badge danger">does not load</span>
      </div>
      <pre class="problem">{diagnostics.join('\n')}</pre>
    </div>
  )
}
