import { openSync } from 'node:fs'
import { ReadStream, WriteStream } from 'node:tty'
import type { Approver } from '../../define/approval.js'
import type { Terminal } from '../../process/terminal/terminal.js'
import { terminalApprover, type Person } from '../cli/prompt.js'

/** A hook's stdin is git's, so this asks on the terminal that git itself runs in, if it has one. */
export function controllingTerminal(own?: Terminal): Person & { close: () => void } {
  let streams: [ReadStream, WriteStream] | undefined
  let ask: Approver | undefined
  const open = (): Approver | undefined => {
    try {
      streams ??= [
        new ReadStream(openSync('/dev/tty', 'r')),
        new WriteStream(openSync('/dev/tty', 'w')),
      ]
    } catch {
      return undefined
    }
    return (ask ??= terminalApprover(...streams, own))
  }
  return {
    approve: (request) => open()?.(request) ?? 'unavailable',
    canAsk: () => open() !== undefined,
    close: () => streams?.forEach((stream) => stream.destroy()),
  }
}
