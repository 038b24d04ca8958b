// Output and data as a terminal would leave them, where a spinner writes over itself.
import type { Masks } from '../../api/masks.js'
import { isRecord, type Json } from '../../base/json.js'
import { hasControls, lastState } from '../../base/terminal-text/readable-text.js'

/** Colours stay. Drawing can put the halves of a secret side by side, so it is masked again. */
export function drawnText(text: string, masks: Masks): string {
  if (!hasControls(text)) return text
  const bytes = lastState(Buffer.from(text).toString('latin1'), { columns: () => Infinity })
  const drawn = Buffer.from(bytes, 'latin1').toString()
  return drawn === text ? text : masks.text(drawn)
}

export function drawnData(value: Json, masks: Masks): Json {
  if (typeof value === 'string') return drawnText(value, masks)
  if (Array.isArray(value)) {
    // Together, since a line may draw over the one before it.
    if (!value.every(isLine) || !value.some(hasControls)) {
      return value.map((item) => drawnData(item, masks))
    }
    return drawnText(value.join('\n'), masks).split('\n')
  }
  if (!isRecord(value)) return value
  return Object.fromEntries(
    Object.entries(value).map(([name, member]) => [name, drawnData(member, masks)]),
  )
}

function isLine(value: Json): value is string {
  return typeof value === 'string' && !value.includes('\n')
}
