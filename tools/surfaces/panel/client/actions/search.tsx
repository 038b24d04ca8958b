import type { VNode } from 'preact'
import { useEffect, useRef, useState } from 'preact/hooks'
import { Icon } from '../parts/icons.js'
import { useSelected, useStore } from '../state/store.js'

/** With `hasKey`, pressing `/` anywhere on the page focuses the search box. */
export function Search({ hasKey }: { hasKey: boolean }): VNode {
  const store = useStore()
  const query = useSelected((state) => state.query)
  const input = useRef<HTMLInputElement>(null)
  // What an input method shows while it composes, such as pinyin, is not yet what is sought.
  const [composed, setComposed] = useState<string>()
  const search = (text: string): void => {
    setComposed(undefined)
    store.update({ query: text })
  }
  useEffect(() => {
    const element = input.current!
    const end = (): void => search(element.value)
    element.addEventListener('compositionend', end)
    return () => element.removeEventListener('compositionend', end)
  }, [])
  useEffect(() => {
    if (!hasKey) return
    const focus = (event: KeyboardEvent): void => {
      if (event.key !== '/' || event.ctrlKey || event.metaKey || event.isComposing) return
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
        value={composed ?? query}
        onInput={({ currentTarget: { value }, isComposing }) =>
          (isComposing ? setComposed : search)(value)
        }
      />
      {hasKey && !query && <kbd aria-hidden="true">/</kbd>}
    </div>
  )
}
