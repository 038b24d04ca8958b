import { createInterface } from 'node:readline'
import type { Readable } from 'node:stream'
import { setTimeout as sleep } from 'node:timers/promises'
import { isatty } from 'node:tty'
import { headingOf, type Approver } from '../../define/approval.js'
import type { Terminal } from '../../process/terminal/terminal.js'
import { paint } from './output.js'

/** Long enough to read what a terminal holds already. */
const TYPED_AHEAD_MS = 50
const CTRL_C = '\x03'

type Input = Readable & { isTTY?: boolean; setRawMode?(isRaw: boolean): unknown }

export interface Person {
  approve: Approver
  canAsk: () => boolean
}

/** Whoever has typed the command. `--yes` answers for them, and still shows what it approves. */
export function personAtTerminal(yes: boolean | undefined, terminal?: Terminal): Person {
  let ask: Approver | undefined
  return {
    canAsk: () => yes === true || (isatty(0) && isatty(2)),
    approve(request) {
      const { stderr } = process
      const { details, question } = request
      if (!yes) return (ask ??= terminalApprover(process.stdin, stderr, terminal))(request)
      if (details !== undefined) {
        stderr.write(`${barred(details, stderr)}${titled(question, stderr)}Approved by --yes.\n`)
      }
      return { by: '--yes' }
    },
  }
}

/** Asks on a terminal, one question at a time. A pipe is no person, whatever it says. */
export function terminalApprover(
  input: Input,
  output: NodeJS.WriteStream,
  terminal?: Terminal,
): Approver {
  let queue: Promise<unknown> = Promise.resolve()
  return (request) => {
    const { question, details, signal } = request
    if (!input.isTTY || !output.isTTY) return 'unavailable'
    const answer = queue.then(async () => {
      if (signal?.aborted) return 'declined'
      // A command that takes keys must neither get the answer nor keep it from being shown.
      const giveBack = terminal?.keyboard.reserve()
      if (details !== undefined) {
        output.write(barred(details, output))
        // A "y" from before the details were shown is no answer to them.
        await dropTypedAhead(input)
      }
      // The question comes last, so that it is on the screen however long the details are.
      output.write(`${titled(question, output)}Approve? [y/N] `)
      const line = await readLine(input, signal).finally(giveBack)
      if (line === undefined) output.write('\n')
      return /^y(es)?$/i.test(line?.trim() ?? '') ? { by: 'terminal' } : 'declined'
    })
    queue = answer
    return answer
  }
}

function titled(question: string, output: NodeJS.WriteStream): string {
  const [title = '', ...lines] = question.split('\n')
  return [paint('bold', title, output), ...lines, ''].join('\n')
}

/** The bar keeps a line of the details from passing for one of ops. */
function barred(details: string, output: NodeJS.WriteStream): string {
  const bar = paint('dim', '│', output)
  const lines = details
    .replace(/\n$/, '')
    .split('\n')
    .map((line) => `${bar} ${line}`)
  return [paint('bold', headingOf(details), output), ...lines, ''].join('\n')
}

/** Only in raw mode does a terminal give up a line that is not finished. */
async function dropTypedAhead(input: Input): Promise<void> {
  const drop = (keys: Buffer | string): void => {
    if (keys.includes(CTRL_C)) process.kill(process.pid, 'SIGINT')
  }
  input.setRawMode?.(true)
  input.on('data', drop).resume()
  await sleep(TYPED_AHEAD_MS)
  input.off('data', drop).setRawMode?.(false)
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
