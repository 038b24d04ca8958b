import { messageOf } from '../../../base/errors.js'
import { visible } from '../../../base/visible.js'

/** On stderr: stdout holds the answer of a headless dsh, and its logger prints nowhere. */
export function warn(problem: unknown): void {
  process.stderr.write(`ops: ${visible(messageOf(problem))}\n`)
}
