// Runs in the worker.
import { openSync } from 'node:fs'
import readline, { type ReadLineOptions } from 'node:readline'
import { ReadStream, WriteStream } from 'node:tty'

/**
 * Lets zx's `question()` ask on /dev/tty where stdin is not the terminal. An interface with an
 * output is a question; one without reads stdin as data, and is left alone.
 */
export function askOnTerminal(): void {
  const create = readline.createInterface as (...args: unknown[]) => readline.Interface
  readline.createInterface = (...args: unknown[]) => {
    const options = args[0] as ReadLineOptions | undefined
    if (!options?.output || options.input !== process.stdin) return create(...args)
    const input = new ReadStream(openSync('/dev/tty', 'r'))
    const output = new WriteStream(openSync('/dev/tty', 'w'))
    const asking = create({
      ...options,
      input,
      output: process.stdout.isTTY ? options.output : output,
    })
    return asking.once('close', () => [input, output].forEach((stream) => stream.destroy()))
  }
}
