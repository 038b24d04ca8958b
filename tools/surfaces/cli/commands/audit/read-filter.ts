import type { RunFilter, RunStatus } from '../../../../api/history.js'
import { quote } from '../../../../base/text.js'
import { idFromTyped } from '../../../../catalog/names.js'
import { CALLERS, type Caller } from '../../../../define/caller.js'
import { UsageError } from '../../usage-error.js'

export interface FilterFlags {
  action?: string
  caller?: string
  environment?: string
  failed?: boolean
  unfinished?: boolean
  since?: string
  until?: string
  limit?: string
}

const UNIT_MS = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 }
const DURATION = /^(\d+(?:\.\d+)?)([smhdw])$/
const DATE = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?))?$/

/** Holds only what was asked for, so it is empty when no flag was given. */
export function readFilter(flags: FilterFlags): RunFilter {
  const filter: RunFilter = {}
  const statuses: RunStatus[] = []
  if (flags.failed) statuses.push('failed', 'refused')
  if (flags.unfinished) statuses.push('running', 'never ended')
  if (statuses.length > 0) filter.statuses = statuses
  if (flags.action !== undefined) filter.actionId = readAction(flags.action)
  if (flags.caller !== undefined) filter.caller = readCaller(flags.caller)
  if (flags.environment === '') throw new UsageError('--environment needs a name.')
  if (flags.environment !== undefined) filter.environment = flags.environment
  if (flags.limit !== undefined) filter.limit = readLimit(flags.limit)
  if (flags.since !== undefined) filter.since = readTime('since', flags.since, '00:00')
  if (flags.until !== undefined) filter.until = readTime('until', flags.until, '23:59:59.999')
  if ((filter.since ?? -Infinity) > (filter.until ?? Infinity)) {
    throw new UsageError('--since is later than --until, so nothing can match. Swap them.')
  }
  return filter
}

function readAction(text: string): string {
  if (text !== '') return idFromTyped(text)
  throw new UsageError('--action needs the id of an action. ".ops/ops list" shows them.')
}

function readCaller(text: string): Caller {
  const caller = CALLERS.find((candidate) => candidate === text)
  if (caller) return caller
  throw new UsageError(`--caller is one of ${CALLERS.join(', ')}, not ${quote(text)}.`)
}

function readLimit(text: string): number {
  if (/^\d+$/.test(text) && Number(text) > 0) return Number(text)
  throw new UsageError(`--limit is a whole number from 1, not ${quote(text)}.`)
}

function readTime(flag: string, text: string, defaultClock: string): number {
  const [, amount, unit] = DURATION.exec(text) ?? []
  if (unit) return Date.now() - Number(amount) * UNIT_MS[unit as keyof typeof UNIT_MS]

  const [, day, clock = defaultClock] = DATE.exec(text) ?? []
  const time = day ? Date.parse(`${day}T${clock}`) : NaN
  // Date takes 30 February for a day in March.
  if (day && !Number.isNaN(time) && new Date(day).toISOString().startsWith(day)) return time
  throw new UsageError(
    `--${flag} is a duration (90s, 30m, 2h, 7d, 4w) or a date (2026-01-31, 2026-01-31T09:30), ` +
      `not ${quote(text)}.`,
  )
}
