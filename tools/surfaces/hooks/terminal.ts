import { openSync } from 'node:fs'
import { ReadStream, WriteStream } from 'node:tty'
import type { Approver } from '../../define/approval.js'
import type { Terminal } from '../../process/terminal/terminal.js'
import { terminalApprover } from '../cli/prompt.js'

/** A hook's stdin is git's, so this asks on the terminal that git itself runs in, if it has one. */
export function controllingTerminal(own?: Terminal): { approve: Approver; close: () => void } {
  let streams: [ReadStream, WriteStream] | undefined
  let ask: Approver | undefined
  return {
    approve(request) {
      try {
        streams ??= [
          new ReadStream(openSync('/dev/tty', 'r')),
          new WriteStream(openSync('/dev/tty', 'w')),
        ]
      } catch {
        return 'unavailable'
      }
      return (ask ??= terminalApprover(...streams, own))(request)
    },
    close: () => streams?.forEach((stream) => stream.destroy()),
  }
}
