/**
 * Remembers each answer until this process next waits, and so could learn that it has changed.
 * Steps that start together then share one look at the disk.
 */
export function forNow<Value>(find: (key: string) => Value): (key: string) => Value {
  const known = new Map<string, Value>()
  return (key) => {
    if (known.size === 0) process.nextTick(() => known.clear())
    if (!known.has(key)) known.set(key, find(key))
    return known.get(key) as Value
  }
}
