// Loaded by NODE_OPTIONS into a Node program whose output goes to `$`, or through ops to a file.
// Node queues what it writes to a pipe, and drops that queue when the program exits.
import { isMainThread } from 'node:worker_threads'

for (const name of isMainThread ? (['stdout', 'stderr'] as const) : []) {
  const original = Object.getOwnPropertyDescriptor(process, name)
  Object.defineProperty(process, name, {
    ...original,
    get() {
      const stream = original?.get?.call(process) as {
        _handle?: { setBlocking?(blocking: boolean): void }
      }
      stream._handle?.setBlocking?.(true)
      if (original) Object.defineProperty(process, name, original)
      return stream
    },
  })
}
