import { styleText } from 'node:util'
import { codeOf } from '../../base/errors.js'
import { visible } from '../../base/visible.js'

export type Style = Parameters<typeof styleText>[0]

/**
 * A reader that has gone, as in `ops list | head -1`, has what it wanted. Output that is lost in any
 * other way, as on a full disk, fails the command.
 */
export function handleWriteErrors(): void {
  let hasFailed = false
  for (const name of ['stdout', 'stderr'] as const) {
    process[name].on('error', (error: Error) => {
      const hasGone = codeOf(error) === 'EPIPE' || (codeOf(error) === 'EIO' && process[name].isTTY)
      if (hasGone || hasFailed) return
      hasFailed = true
      complain(`Could not write to ${name}, so what it got is incomplete: ${error.message}`)
      process.once('exit', () => (process.exitCode = 1))
    })
  }
}

export function print(text: string): void {
  process.stdout.write(`${text}\n`)
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, 2))
}

/** A message for the person, on stderr. It may quote users' text, which must not steer a terminal. */
export function complain(text: string): void {
  process.stderr.write(`${text.split('\n').map(visible).join('\n')}\n`)
}

export function paint(
  style: Style,
  text: string,
  stream: NodeJS.WriteStream = process.stdout,
): string {
  return stream.isTTY && stream.hasColors() ? styleText(style, text) : text
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`
}

/** Users' text as one line of a listing. */
export function oneLine(text: string): string {
  return visible(text.trim().replace(/\s+/g, ' '))
}

export function shortened(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text
}

export function duration(ms: number | null): string {
  if (typeof ms !== 'number') return '-'
  if (ms < 1000) return `${Math.round(ms)} ms`
  if (ms < 120_000) return `${(ms / 1000).toFixed(1)} s`
  return ms < 7_200_000 ? `${(ms / 60_000).toFixed(1)} min` : `${(ms / 3_600_000).toFixed(1)} h`
}
