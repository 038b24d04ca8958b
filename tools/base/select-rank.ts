/**
 * What sorting would put at `rank`, counted from 0, in linear time. It moves the smaller of `values`
 * before that place, and the larger after it.
 */
export function selectRank(values: Float64Array, rank: number): number | undefined {
  for (let low = 0, high = values.length - 1; low < high;) {
    const pivot = values[low + Math.floor(Math.random() * (high - low + 1))] as number
    let left = low
    let right = high
    while (left <= right) {
      while ((values[left] as number) < pivot) left++
      while ((values[right] as number) > pivot) right--
      if (left > right) break
      const held = values[left] as number
      values[left++] = values[right] as number
      values[right--] = held
    }
    if (rank > right) low = left
    if (rank < left) high = right
  }
  return values[rank]
}
