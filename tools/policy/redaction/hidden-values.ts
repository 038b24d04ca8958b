import { isRecord, type Json } from '../../base/json.js'
import { MASK } from './spans.js'

/** The pieces of text that masks cover in `shown`, which is the redacted form of `value`. */
export function hiddenValues(value: Json | undefined, shown: Json | undefined): string[] {
  if (typeof value === 'string') return typeof shown === 'string' ? hiddenIn(value, shown) : []
  if (!Array.isArray(value) && !isRecord(value)) return []
  // By place, since a key may be masked too.
  const masked = shown && typeof shown === 'object' ? Object.values(shown) : []
  return Object.values(value).flatMap((item, index) => hiddenValues(item, masked[index] ?? shown))
}

function hiddenIn(text: string, shown: string): string[] {
  if (text === shown) return []
  const [first = '', ...rest] = shown.split(MASK)
  let start = first.length
  return rest.flatMap((plain, index) => {
    const isLast = index === rest.length - 1
    const end = isLast ? text.length - plain.length : text.indexOf(plain, start + 1)
    if (end <= start) return []
    const hidden = text.slice(start, end)
    start = end + plain.length
    return hidden
  })
}
