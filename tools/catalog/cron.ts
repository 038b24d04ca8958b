// GitHub's dialect, which is narrower than that of any cron library: no seconds, macros, L, # or ?.

import { quote } from '../base/text.js'

const FIELDS = [
  { name: 'minute', first: 0, last: 59 },
  { name: 'hour', first: 0, last: 23 },
  { name: 'day', first: 1, last: 31 },
  { name: 'month', first: 1, last: 12, words: 'jan feb mar apr may jun jul aug sep oct nov dec' },
  { name: 'weekday', first: 0, last: 6, words: 'sun mon tue wed thu fri sat' },
]
const FEWEST_MINUTES_APART = 5

/** Why GitHub would refuse this schedule, or undefined. */
export function cronFault(cron: string): string | undefined {
  const parts = cron.trim().split(/\s+/)
  if (parts.length !== FIELDS.length) {
    return 'must have five fields: minute, hour, day, month and weekday, as in "0 3 * * 1".'
  }
  const values = FIELDS.map((field, index) => valuesOf(parts[index] ?? '', field))
  const bad = FIELDS.find((_, index) => !values[index])
  if (bad) {
    return `has a bad ${bad.name}. Use *, ${bad.first} to ${bad.last}, a range, a list or a /step.`
  }
  const [minutes = [], hours = []] = values
  const times = hours
    .flatMap((hour) => minutes.map((minute) => hour * 60 + minute))
    .sort((a, b) => a - b)
  const isTooOften = times
    .slice(1)
    .some((time, index) => time - (times[index] ?? 0) < FEWEST_MINUTES_APART)
  return isTooOften ? 'is too frequent for GitHub. Leave 5 minutes between runs.' : undefined
}

/** Intl also takes offsets, abbreviations and any case of letters, which are no IANA names. */
export function timezoneFault(timezone: string): string | undefined {
  const known = knownZone(timezone)
  const isMiscased = known !== timezone && known?.toLowerCase() === timezone.toLowerCase()
  if (known && !isMiscased && /^([A-Z][\w+-]*\/)+[A-Z][\w+-]*$/.test(timezone)) return undefined
  if (known === 'UTC') return 'is in UTC without a timezone. Remove that.'
  const example = isMiscased ? known : 'Europe/Berlin'
  return `has the unknown timezone ${quote(timezone)}. Give an IANA name, such as ${quote(example)}.`
}

function knownZone(timeZone: string): string | undefined {
  try {
    return new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone
  } catch {
    return undefined
  }
}

function valuesOf(text: string, field: (typeof FIELDS)[number]): number[] | undefined {
  const { first, last, words = '' } = field
  const toNumber = (word: string): number =>
    /^\d+$/.test(word) ? Number(word) : words.split(' ').indexOf(word.toLowerCase()) + first
  const values = new Set<number>()
  for (const item of text.split(',')) {
    const match = /^(\w+)(?:-(\w+))?(?:\/([1-9]\d*))?$/.exec(
      item.replace(/^\*(?=\/|$)/, `${first}-${last}`),
    )
    const [, start, end, step] = match ?? []
    if (start === undefined) return undefined
    const from = toNumber(start)
    const to = end === undefined ? (step ? last : from) : toNumber(end)
    if (from < first || to > last || from > to) return undefined
    for (let value = from; value <= to; value += Number(step ?? 1)) values.add(value)
  }
  return [...values]
}
