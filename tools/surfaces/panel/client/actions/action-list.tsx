import type { VNode } from 'preact'
import { useLayoutEffect, useMemo } from 'preact/hooks'
import type { PanelCatalog } from '../../protocol.js'
import { count } from '../base/format.js'
import { useJustChanged, useRememberedSet } from '../base/hooks.js'
import { Icon } from '../parts/icons.js'
import { useSelected } from '../state/store.js'
import { Entry } from './entry.js'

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
  const groups = useMemo(() => toGroups(catalog), [catalog])
  const [folded, toggle] = useRememberedSet(`ops-panel:folded:${catalog.repository}`)
  const revealed = useSelected((state) => state.revealed)
  useLayoutEffect(() => {
    const [name] = groups.find(([, items]) => items.some(({ id }) => id === revealed?.id)) ?? []
    if (name && folded.has(name)) toggle(name)
  }, [revealed])

  const words = query.toLowerCase().split(/\s+/).filter(Boolean)
  const isSearching = words.length > 0
  const items = groups.flatMap(([, members]) => members)
  const found = new Set(items.filter(({ text }) => words.every((word) => text.includes(word))))
  const isLong = items.length > LONG_LIST
  const isOpen = (name: string): boolean => isSearching || !folded.has(name)
  const isTyped = document.activeElement?.matches('[type=search]') ?? false
  // A keystroke draws one screenful, and the rest follows when the typing pauses.
  const isTyping = useJustChanged(query, TYPING_PAUSE_MS) && isLong && isTyped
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

function toGroups({ groups, broken }: PanelCatalog): [string, Item[]][] {
  const itemOf = (id: string, words: string[], node: VNode): Item => ({
    id,
    text: [id, ...words].join('\n').toLowerCase(),
    node,
  })
  const listed = groups.map(({ name, buttons }): [string, Item[]] => [
    name,
    buttons.map((button) => {
      const { id, label, description } = button
      const diagnostics = broken.flatMap((file) =>
        file.affects.includes(id) ? file.diagnostics : [],
      )
      return itemOf(
        id,
        [name, label, description],
        <Entry button={button} diagnostics={diagnostics} />,
      )
    }),
  ])
  const ids = new Set(listed.flatMap(([, items]) => items.map(({ id }) => id)))
  const withoutEntry = broken
    .filter(({ affects }) => !affects.some((id) => ids.has(id)))
    .map((file) =>
      itemOf(file.source, [NEW_AND_BROKEN, ...file.diagnostics], <BrokenScript {...file} />),
    )
  return withoutEntry.length > 0 ? [[NEW_AND_BROKEN, withoutEntry], ...listed] : listed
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
