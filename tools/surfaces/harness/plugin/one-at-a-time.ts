import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Answer, Approver } from '../../../define/approval.js'
import type { Agent } from './host.js'
import { processWide } from './process-wide.js'

/** The usual limit for the second click of a double click. */
const PAUSE_MS = 500

/** By conversation: resolves once it is free for another question. */
const queues = processWide('questions.v1', new Map<string, Promise<unknown>>())

/**
 * Harness draws the next question where the last one was, so a double click would answer both.
 * Each one therefore waits for the answer before it, and a moment more.
 */
export function oneAtATime(agent: Agent, ask: Approver): Approver {
  const { id } = agent.session.header
  return (request) => {
    const { signal } = request
    const before = queues.get(id)
    const answer = untilAborted(before, signal)
      .then((): Answer | Promise<Answer> => (signal?.aborted ? 'unavailable' : ask(request)))
      .catch((): Answer => 'unavailable')
    const free: Promise<unknown> = Promise.all([before, answer])
      .then(() => sleep(PAUSE_MS))
      .then(() => queues.get(id) === free && queues.delete(id))
    queues.set(id, free)
    return answer
  }
}

async function untilAborted(waiting?: Promise<unknown>, signal?: AbortSignal): Promise<void> {
  if (signal?.aborted) return
  const over = new AbortController()
  await Promise.race([waiting, ...(signal ? [once(signal, 'abort', { signal: over.signal })] : [])])
  over.abort()
}
