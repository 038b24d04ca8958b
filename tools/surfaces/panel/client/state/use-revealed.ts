import type { RefObject } from 'preact'
import { useEffect, useRef } from 'preact/hooks'
import { useSelected, useStore, type State } from './store.js'

/** Brings an element into view when another part of the page, or the address, asks for `id`. */
export function useRevealed<Element extends HTMLElement>(
  id: string,
  then?: (revealed: NonNullable<State['revealed']>) => void,
): RefObject<Element | null> {
  const store = useStore()
  const element = useRef<Element>(null)
  const revealed = useSelected((state) => (state.revealed?.id === id ? state.revealed : null))
  useEffect(() => {
    if (!revealed) return
    element.current?.scrollIntoView({ block: 'start' })
    element.current?.focus({ preventScroll: true })
    store.update({ revealed: null })
    then?.(revealed)
  }, [revealed])
  return element
}
