import type { Terminal } from './terminal/terminal.js'

/**
 * Where the streams of a process go. `terminal` is a pseudo-terminal that ops reads and types into.
 * `shared` is the very stream that ops has, so ops sees nothing of what passes.
 */
export interface Wiring {
  /** `open` never delivers anything, and never ends. */
  stdin: 'closed' | 'open' | 'shared' | 'terminal' | { text: string }
  stdout: 'pipe' | 'shared' | 'terminal'
  stderr: 'pipe' | 'shared' | 'terminal' | 'stdout'
  /** The process gets a pseudo-terminal that stands for this one, as its `/dev/tty`. */
  terminal?: Terminal
  /** The process gets this terminal itself for all three streams, and the process group of ops. */
  handedOver?: Terminal
}

export const PIPES: Wiring = { stdin: 'closed', stdout: 'pipe', stderr: 'pipe' }

export function isOnlyPipes({ stdin, stdout, stderr, terminal }: Wiring): boolean {
  return stdin === 'closed' && stdout === 'pipe' && stderr === 'pipe' && !terminal
}
