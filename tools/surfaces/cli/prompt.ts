import { createInterface } from 'node:readline'
import type { Readable } from 'node:stream'
import type { Approver } from '../../define/approval.js'
import type { Terminal } from '../../process/terminal/terminal.js'
import { paint } from './output.js'

/** Asks on a terminal, one question at a time. A pipe is no person, whatever it says. */
export function terminalApprover(
  input: Readable & { isTTY?: boolean },
  output: NodeJS.WriteStream,
  terminal?: Terminal,
): Approver {
  let queue: Promise<unknown> = Promise.resolve()
  return ({ question, signal }) => {
    if (!input.isTTY || !output.isTTY) return 'unavailable'
    const answer = queue.then(async () => {
      if (signal?.aborted) return 'declined'
      const [title = '', ...lines] = question.split('\n')
      // A command that takes keys must neither get the answer nor keep it from being shown.
      const giveBack = terminal?.keyboard.reserve()
      output.write(`${[paint('bold', title, output), ...lines].join('\n')}\nApprove? [y/N] `)
      const line = await readLine(input, signal).finally(giveBack)
      if (line === undefined) output.write('\n')
      return /^y(es)?$/i.test(line?.trim() ?? '') ? { by: 'terminal' } : 'declined'
    })
    queue = answer
    return answer
  }
}

function readLine(input: Readable, signal?: AbortSignal): Promise<string | undefined> {
  // The terminal itself edits the line, so Ctrl-C stays a signal.
  const lines = createInterface({ input, terminal: false, signal })
  return new Promise((resolve) => {
    lines.once('close', () => resolve(undefined))
    lines.once('line', (line) => {
      resolve(line)
      lines.close()
    })
  })
}
