import { spawn } from 'node:child_process'
import type { Readable } from 'node:stream'

const LINGER_MS = 200

/**
 * Reads what a process that has ended left in its pipe. A daemon that it started may hold the
 * pipe open for good, so the wait is short.
 */
export function drain(stream: Readable): Promise<void> {
  return new Promise((resolve) => {
    if (stream.closed || stream.readableEnded) return resolve()
    // setImmediate lets Node read the pipe once more after the timer, so a busy event loop loses no
    // output.
    const timer = setTimeout(() => setImmediate(() => discard(stream)), LINGER_MS)
    stream.once('close', () => {
      clearTimeout(timer)
      resolve()
    })
    stream.resume()
  })
}

/**
 * Hands the pipe to a reader that outlives ops. Without a reader, a daemon's next write would kill
 * it.
 */
export function discard(stream: Readable): void {
  if (stream.destroyed) return
  spawn('cat', { stdio: [stream, 'ignore', 'ignore'], cwd: '/', detached: true })
    .on('error', () => {})
    .unref()
  stream.destroy()
}
