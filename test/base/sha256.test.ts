import { createHash } from 'node:crypto'
import { expect, test } from 'vitest'
import { hashOf } from '../../tools/base/hash.js'
import { sha256 } from '../../tools/base/sha256.js'

const byNode = (content: string | Buffer) => createHash('sha256').update(content).digest('hex')

test("agrees with Node's at every length across several blocks", () => {
  for (let length = 0; length < 300; length++) {
    const bytes = Buffer.from(Array.from({ length }, (_, index) => index * 167 + length))
    expect(sha256(bytes)).toBe(byNode(bytes))
  }
})

test('a text has one hash, however much was hashed before it', () => {
  for (const text of ['é工\ud800', 'x'.repeat(100_000), 'é工\ud800']) {
    expect(hashOf(text)).toBe(byNode(text))
  }
})
