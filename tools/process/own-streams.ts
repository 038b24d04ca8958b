import { fstatSync, type Stats } from 'node:fs'
import { isatty } from 'node:tty'
import type { Terminal } from './terminal/terminal.js'

/** What a stream leads to. A `socket` is what programs such as Node give in place of a pipe. */
export type Endpoint = 'terminal' | 'file' | 'pipe' | 'socket' | 'none'

/** How ops itself is connected to the person who started it. */
export interface OwnStreams {
  stdin: Endpoint
  stdout: Endpoint
  stderr: Endpoint
  /** Whether stdout and stderr lead to one destination. */
  together: boolean
  terminal?: Terminal
}

export async function ownStreams(): Promise<OwnStreams> {
  const [stdin, stdout, stderr] = [fstatSync(0), fstatSync(1), fstatSync(2)]
  const onTerminal = [0, 1, 2].find((fd) => isatty(fd))
  return {
    stdin: stdin.isFile() && stdin.size === 0 ? 'none' : endpointOf(0, stdin),
    stdout: endpointOf(1, stdout),
    stderr: endpointOf(2, stderr),
    // Some systems give every pipe and socket the number 0.
    together: stdout.ino !== 0 && stdout.ino === stderr.ino && stdout.dev === stderr.dev,
    terminal:
      onTerminal === undefined
        ? undefined
        : (await import('./terminal/terminal.js')).findTerminal(onTerminal),
  }
}

function endpointOf(fd: number, stats: Stats): Endpoint {
  if (isatty(fd)) return 'terminal'
  if (stats.isFile()) return 'file'
  if (stats.isFIFO()) return 'pipe'
  return stats.isSocket() ? 'socket' : 'none'
}
