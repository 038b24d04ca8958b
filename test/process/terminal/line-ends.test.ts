import fc from 'fast-check'
import { expect, test } from 'vitest'
import { LineEnds, withReturns } from '../../../tools/process/terminal/line-ends.js'

function restored(...chunks: string[]) {
  let text = ''
  const lineEnds = new LineEnds((chunk) => (text += chunk.toString('latin1')))
  for (const chunk of chunks) lineEnds.write(Buffer.from(chunk, 'latin1'))
  lineEnds.flush()
  return text
}

test('gives back what the program wrote, wherever the terminal cuts it', () => {
  const written = 'one\ntwo\r\n\n10%\r\xff20%\r'
  const shown = written.replaceAll('\n', '\r\n')
  for (let cut = 1; cut < shown.length; cut++) {
    expect(restored(shown.slice(0, cut), shown.slice(cut))).toBe(written)
  }
})

test('any bytes gain their returns as on a terminal, and lose them again', () => {
  const unit = fc.constantFrom(...'\n\n\r\t\v\0\x8a\xffab')
  fc.assert(
    fc.property(fc.string({ unit, minLength: 1, maxLength: 40 }), (written) => {
      const shown = withReturns(Buffer.from(written, 'latin1')).toString('latin1')
      expect(shown).toBe(written.replaceAll('\n', '\r\n'))
      expect(restored(shown)).toBe(written)
    }),
    { seed: 1, numRuns: 500 },
  )
})

test('keeps the column for a line feed that the terminal has left bare', () => {
  expect(restored('1\r\na\nb\r\n')).toBe('1\na\x1bDb\n')
})
