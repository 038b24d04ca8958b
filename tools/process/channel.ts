export interface Channel<Outgoing> {
  /** Resolves when the message has been written. */
  send(message: Outgoing): Promise<void>
}

/** A child's end of the message channel. */
export function takeChannel<Outgoing>(): Channel<Outgoing> {
  const send = process.send?.bind(process)
  if (!send) throw new Error('This program is started by ops.')
  // Both are hidden from user code: a library that finds process.send would write to this channel,
  // and a forked child would inherit our flags.
  delete process.send
  process.execArgv = []
  return {
    send: (message) => new Promise((resolve) => send(message, undefined, {}, () => resolve())),
  }
}
