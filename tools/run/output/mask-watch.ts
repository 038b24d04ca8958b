export const MASKED_STDOUT =
  'warning: part of stdout was masked as ***. For the exact bytes, print them from an action with "rawOutput: true".'

const STAR = 0x2a

/** Tells whether masking has changed a stream, from its stars and its length before and after. */
export class MaskWatch {
  private readonly before = { stars: 0, length: 0 }
  private readonly after = { stars: 0, length: 0 }

  add(side: 'before' | 'after', chunk: Buffer): void {
    const tally = this[side]
    tally.length += chunk.length
    for (let at = chunk.indexOf(STAR); at >= 0; at = chunk.indexOf(STAR, at + 1)) tally.stars++
  }

  /** Ask once the stream has ended. */
  get hasMasked(): boolean {
    const { before, after } = this
    return before.stars !== after.stars || (after.stars > 0 && before.length !== after.length)
  }
}
