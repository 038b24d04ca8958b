/** Makes the value when it is first asked for, and only once. */
export function lazily<Value extends object | string>(make: () => Value): () => Value {
  let value: Value | undefined
  return () => (value ??= make())
}
