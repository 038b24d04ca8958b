import { shellWord } from '../../generate/shell.js'
import {
  keepLastCharacterLiteral,
  MARK,
  placesIn,
  type Quoting,
} from '../../process/bash/places.js'
import { bindValues } from '../../process/worker/bind-values.js'

/**
 * A marked command as text that means the same to bash. A real run passes values as arguments, so
 * it has no such text, but a test needs one to match and to read.
 */
export function commandText(marked: string): string {
  bindValues(marked) // Throws for what a real run refuses.
  const parts = marked.split('\0')
  const pieces = parts.filter((_, index) => index % 2 === 0)
  const places = placesIn(pieces.join(MARK))
  return pieces
    .map((piece, index) => {
      const value = parts[index * 2 + 1]
      const place = places[index]
      if (value === undefined || !place) return piece
      return keepLastCharacterLiteral(piece, place) + literal(value, place.quoting)
    })
    .join('')
    .trim()
}

function literal(value: string, quoting: Quoting): string {
  switch (quoting) {
    case 'word':
    case 'replacement':
      return shellWord(value)
    case 'double':
      return value.replace(/[\\$`"]/g, '\\$&')
    case 'heredoc':
      return value.replace(/[\\$`]/g, '\\$&')
    case 'single':
      return value.replaceAll("'", "'\\''")
    case 'ansi':
      return value.replace(/[\\']/g, '\\$&')
    case 'comment':
    case 'literal-heredoc':
      return ''
  }
}
