import { uptimeMs } from '../../base/clock.js'
import type { Exit, Tree } from '../../process/tree.js'

const KEY_SIGNALS = ['SIGINT', 'SIGQUIT'] as const
// npm and npx pass a terminal's signal on, so one keypress can arrive twice.
const SAME_KEYPRESS_MS = 100
const CLEAN_UP_MS = 5000
const INTERRUPTED = 130

/**
 * Leaves Ctrl-C and Ctrl-\ to the process, which may go on, as a database shell does. The function
 * that this returns undoes it, and says whether such a key is what ended the process.
 */
export function leaveInterruptsTo(tree: Tree): (exit: Exit) => boolean {
  let pressedAt = -Infinity
  const note = (): void => void (pressedAt = uptimeMs())
  const passOn = (signal: NodeJS.Signals): void => {
    if (uptimeMs() - pressedAt > SAME_KEYPRESS_MS) tree.signalJob(signal)
    note()
  }
  if (tree.keys) tree.keys.onInterruptKey = note
  const earlier = KEY_SIGNALS.map((signal) => [signal, process.listeners(signal)] as const)
  for (const [signal, listeners] of earlier) {
    process.on(signal, passOn)
    for (const listener of listeners) process.off(signal, listener)
  }
  return ({ code }) => {
    for (const [signal, listeners] of earlier) {
      for (const listener of listeners) process.on(signal, listener)
      process.off(signal, passOn)
    }
    if (code === 0 || pressedAt === -Infinity) return false
    return code === null || code === INTERRUPTED || uptimeMs() - pressedAt < CLEAN_UP_MS
  }
}
