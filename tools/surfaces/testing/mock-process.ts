import { EventEmitter } from 'node:events'
import { PassThrough, Writable } from 'node:stream'
import { finished } from 'node:stream/promises'
import { setImmediate } from 'node:timers/promises'
import type { Reply } from './mocks.js'
import type { CommandCall } from './types.js'

// Higher than any real pid, so that a signal sent to it reaches no process.
const NO_SUCH_PID = 2 ** 30

// setImmediate is saved on import, before a test can replace it with a fake timer.
const nextTurn = setImmediate

/** As much of a ChildProcess as zx uses. It gives its reply, and ends. */
export class MockProcess extends EventEmitter {
  readonly pid = NO_SUCH_PID
  readonly stdout = new PassThrough()
  readonly stderr = new PassThrough()
  readonly stdin: Writable

  constructor(call: CommandCall, { stdout, stderr, exitCode }: Reply) {
    super()
    const received: Buffer[] = []
    this.stdin = new Writable({
      write(chunk: Buffer, _, done) {
        received.push(chunk)
        call.stdin = Buffer.concat(received).toString()
        done()
      },
    })
    const outputs = [this.stdout.end(stdout), this.stderr.end(stderr)]
    void Promise.allSettled(outputs.map((stream) => finished(stream))).then(async () => {
      // In a pipe, zx passes a failure on only to a command that is still running.
      await nextTurn()
      this.emit('exit', exitCode, null)
      this.emit('close', exitCode, null)
    })
  }

  kill(): boolean {
    return false
  }
}
