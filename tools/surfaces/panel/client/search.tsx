import type { VNode } from 'preact'
import { useEffect, useRef } from 'preact/hooks'
import { Icon } from './icons.js'
import { useSelected, useStore } from './store.js'

/** With `hasKey`, pressing `/` anywhere on the page focuses the search box. */
export function Search({ hasKey }: { hasKey: boolean }): VNode {
  const store = useStore()
  const query = useSelected((state) => state.query)
  const input = useRef<HTMLInputElement>(null)
  useEffect(() => {
    if (!hasKey) return
    const focus = (event: KeyboardEvent): void => {
      if (event.key !== '/' || event.ctrlKey || event.metaKey) return
      if ((event.target as Element).closest('input, textarea, select, dialog')) return
      event.preventDefault()
      input.current?.select()
    }
    document.addEventListener('keydown', focus)
    return () => document.removeEventListener('keydown', focus)
  }, [hasKey])

  return (
    <div class="search">
      <Icon name="search" />
      <input
        ref={input}
        type="search"
        aria-label="Search"
        placeholder="Search actions"
        value={query}
        onInput={(event) => store.update({ query: event.currentTarget.value, revealed: null })}
      />
      {hasKey && !query && <kbd aria-hidden="true">/</kbd>}
    </div>
  )
}
