/**
 * What sorting would put at `rank`, counted from 0, in linear time. It moves the smaller of `values`
 * before that place, and the larger after it.
 */
export function selectRank(values: Float64Array, rank: number): number | undefined {
  let [low, high] = [0, values.length - 1]
  while (low < high) {
    const cut = partition(values, low, high)
    if (rank <= cut) high = cut
    else low = cut + 1
  }
  return values[rank]
}

/** Hoare's: no value up to the returned place, which is below `high`, is larger than one after it. */
function partition(values: Float64Array, low: number, high: number): number {
  const pivot = values[low + Math.floor(Math.random() * (high - low))] as number
  for (let left = low, right = high; ; left++, right--) {
    while ((values[left] as number) < pivot) left++
    while ((values[right] as number) > pivot) right--
    if (left >= right) return right
    const held = values[left] as number
    values[left] = values[right] as number
    values[right] = held
  }
}
