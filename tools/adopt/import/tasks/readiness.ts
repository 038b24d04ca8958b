import { isRecord, listOf, recordOf } from '../../../base/json.js'
import type { Readiness } from '../../../define/action.js'
import { textOf } from '../entry.js'

const KNOWN_MATCHERS = new Map([['$tsc-watch', 'Watching for file changes']])

/** VS Code takes a background task for ready when its problem matcher sees `endsPattern`. */
export function readinessOf(problemMatcher: unknown): Readiness | undefined {
  const patterns = listOf(problemMatcher).map((matcher) => {
    const { base = matcher, background, watching } = recordOf(matcher)
    const { endsPattern } = recordOf(background ?? watching)
    const own = textOf(isRecord(endsPattern) ? endsPattern.regexp : endsPattern)
    return own ?? KNOWN_MATCHERS.get(textOf(base) ?? '')
  })
  const log = patterns.find(Boolean)
  return log ? { log } : undefined
}
