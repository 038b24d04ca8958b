import { distance } from 'fastest-levenshtein'

/** ` Did you mean "x"?`, or nothing when no candidate is near. */
export function didYouMean(typed: string, candidates: readonly string[]): string {
  const word = typed.toLowerCase().slice(0, 100)
  let best: { candidate: string; cost: number } | undefined
  for (const candidate of candidates) {
    const other = candidate.toLowerCase()
    const edits = distance(word, other)
    const overlaps = word.length >= 3 && (other.includes(word) || word.includes(other))
    if (!overlaps && edits > Math.max(2, word.length / 3)) continue
    // Of two that are as near: people seldom mistype the first letter.
    const cost = edits + (word[0] === other[0] ? 0 : 0.5)
    if (!best || cost < best.cost) best = { candidate, cost }
  }
  return best ? ` Did you mean "${best.candidate}"?` : ''
}
