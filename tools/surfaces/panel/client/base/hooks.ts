import type { RefObject } from 'preact'
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks'
import { messageOf } from '../../../../base/errors.js'

export interface Answer<Value> {
  value?: Value
  problem?: string
}

/**
 * Asks again whenever an input changes, and keeps the last answer until the next one comes. It asks
 * one question at a time, so that a slow answer is neither overtaken nor waited for in vain.
 */
export function useAnswer<Value>(ask: () => Promise<Value>, inputs: unknown[]): Answer<Value> {
  const [answer, setAnswer] = useState<Answer<Value>>({})
  const turn = useRef(Promise.resolve())
  useEffect(() => {
    let isWanted = true
    const answerOnce = (): Promise<void> =>
      ask().then(
        (value) => setAnswer({ value }),
        (error) => setAnswer({ problem: messageOf(error) }),
      )
    turn.current = turn.current.then(() => (isWanted ? answerOnce() : undefined))
    return () => void (isWanted = false)
  }, inputs)
  return answer
}

/** The current time, updated once every interval. A null interval stops the updates. */
export function useClock(intervalMs: number | null): number {
  const [now, setNow] = useState(Date.now)
  useEffect(() => {
    if (intervalMs === null) return
    const timer = setInterval(() => document.hidden || setNow(Date.now()), intervalMs)
    return () => clearInterval(timer)
  }, [intervalMs])
  return now
}

export function useWidth<Element extends HTMLElement>(): [RefObject<Element | null>, number] {
  const element = useRef<Element>(null)
  const [width, setWidth] = useState(Infinity)
  useLayoutEffect(() => {
    // One that is hidden has no width, and keeps its last.
    const measure = (): void => setWidth((last) => element.current?.clientWidth || last)
    const observer = new ResizeObserver(measure)
    observer.observe(element.current!)
    measure()
    return () => observer.disconnect()
  }, [])
  return [element, width]
}

export function useJustChanged(value: string, withinMs: number): boolean {
  const [settled, setSettled] = useState(value)
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), withinMs)
    return () => clearTimeout(timer)
  }, [value, withinMs])
  return value !== settled
}

/** A set of names that outlives the page, where the browser allows storage. */
export function useRememberedSet(key: string): [ReadonlySet<string>, (name: string) => void] {
  const [names, setNames] = useState(() => {
    try {
      return new Set(JSON.parse(localStorage.getItem(key) ?? '[]') as string[])
    } catch {
      return new Set<string>()
    }
  })
  const toggle = (name: string): void => {
    const next = new Set(names)
    if (!next.delete(name)) next.add(name)
    setNames(next)
    try {
      localStorage.setItem(key, JSON.stringify([...next]))
    } catch {
      // Storage is not allowed, so the set lasts only until the page is closed.
    }
  }
  return [names, toggle]
}
