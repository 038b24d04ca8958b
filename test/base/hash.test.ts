import { createHash } from 'node:crypto'
import { expect, test } from 'vitest'
import { hashOf } from '../../tools/base/hash.js'

const byNode = (content: string | Buffer) => createHash('sha256').update(content).digest('hex')

test('a text has one hash, however much was hashed before it', () => {
  for (const text of ['é工\ud800', 'x'.repeat(100_000), 'é工\ud800']) {
    expect(hashOf(text)).toBe(byNode(text))
  }
})
