import { closeSync } from 'node:fs'

export interface Channel<Outgoing> {
  /** Resolves when the message has been written. */
  send(message: Outgoing): Promise<void>
  /** Closes stdout, stderr and the channel, as the end of the process would. Nothing may follow. */
  hangUp: () => void
}

/** A child's end of the message channel. */
export function takeChannel<Outgoing>(): Channel<Outgoing> {
  const send = process.send?.bind(process)
  if (!send) throw new Error('This program is started by ops.')
  // Both are hidden from user code: a library that finds process.send would write to this channel,
  // and a forked child would inherit our flags.
  delete process.send
  process.execArgv = []
  const descriptors = [1, 2, (process.channel as unknown as { fd: number }).fd]
  return {
    hangUp() {
      try {
        for (const fd of descriptors) closeSync(fd)
      } catch {
        // The script has closed one itself. The end of the process closes the rest.
      }
    },
    send: (message) => new Promise((resolve) => send(message, undefined, {}, () => resolve())),
  }
}
