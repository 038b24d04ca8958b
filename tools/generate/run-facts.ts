import type { Action } from '../catalog/action.js'
import type { Cache, Readiness } from '../define/action.js'

/** The fields that say how a run goes, in words, each with its heading. */
export function runFacts(action: Action): [string, string][] {
  const { sources, service, retry, cache, watch, exclusive } = action
  const facts = {
    Sources: sources?.join(', '),
    Service: service && `runs until stopped; ready when ${describeReadiness(service.ready)}`,
    Retry: retry && `at most ${retry.maxAttempts} attempts`,
    Cache: cache && describeCache(cache),
    Watch: watch?.join(', '),
    Exclusive: exclusive && 'one run at a time',
  }
  return Object.entries(facts).flatMap(([name, fact]) => (fact ? [[name, fact]] : []))
}

export function describeReadiness({ port, url, log, command = '' }: Readiness): string {
  if (port) return `port ${port} answers`
  if (url) return `${url} answers`
  return log ? `its output matches /${log}/` : `"${[command].flat().join(' ')}" succeeds`
}

function describeCache({ files, outputs = [], ttlMs }: Cache): string {
  const watched = ['its inputs', ...files, ...outputs].join(', ')
  return `skipped while nothing changes in ${watched}${ttlMs ? `; for ${ttlMs / 1000} s` : ''}`
}
