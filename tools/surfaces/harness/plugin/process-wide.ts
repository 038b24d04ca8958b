/** One value for all rows of ops in a dsh, which may each load another copy of this code. */
export function processWide<Value>(name: string, initial: Value): Value {
  const shared = globalThis as Record<symbol, Value | undefined>
  return (shared[Symbol.for(`ops-as-code.harness-${name}`)] ??= initial)
}
