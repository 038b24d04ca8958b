import { execFileSync } from 'node:child_process'
import { closeSync, constants, openSync, readFileSync } from 'node:fs'
import { isatty, WriteStream } from 'node:tty'
import { findProgram } from '../find-program.js'
import { Flood } from './flood.js'
import { Keyboard } from './keyboard.js'
import { loadPtyLibrary, type PtyLibrary } from './library.js'
import { keepModes } from './modes.js'
import { PseudoTerminal } from './pseudo-terminal.js'

const CONTROLLING = '/dev/tty'

/** The terminal that ops runs in. `fd` is one of its own streams that leads there. */
export function findTerminal(fd: number): Terminal | undefined {
  for (const path of [CONTROLLING, `/dev/fd/${fd}`]) {
    try {
      closeSync(openSync(path, constants.O_RDWR | constants.O_NOCTTY))
      return new Terminal(path)
    } catch {
      // A program that gives ops a terminal need not make it the controlling one.
    }
  }
  return undefined
}

/** A person's terminal. */
export class Terminal {
  readonly flood = new Flood(() => this.isInForeground())
  readonly keyboard = new Keyboard(this)
  readonly isControlling: boolean
  private readonly bash = findProgram('bash', process.env.PATH)
  private library: PtyLibrary | string | undefined
  private screen: WriteStream | undefined

  constructor(private readonly path: string) {
    this.isControlling = path === CONTROLLING
  }

  open(flags = 0): number {
    return openSync(this.path, constants.O_RDWR | constants.O_NOCTTY | flags)
  }

  /** Undefined where there can be none, as without the library. The process then gets pipes. */
  openPseudoTerminal(): PseudoTerminal | undefined {
    this.library ??= loadPtyLibrary()
    if (typeof this.library === 'string' || !this.bash) return undefined
    try {
      return new PseudoTerminal(this, this.library, this.bash)
    } catch {
      return undefined // The system has run out of them.
    }
  }

  /** The three streams of a process that takes the terminal over. It adds what it opens to `opened`. */
  descriptors(opened: number[]): [number, number, number] {
    if (isatty(0) && isatty(1)) return [0, 1, 2]
    const fd = this.open()
    opened.push(fd)
    return [fd, fd, fd]
  }

  /** The function that this returns puts the modes back as they are now. So does the death of ops. */
  keepModes(change?: () => void): () => void {
    const fd = this.open()
    this.flood.end()
    const restore = keepModes(fd, change)
    return () => {
      this.flood.end()
      restore()
      closeSync(fd)
    }
  }

  write(chunk: Buffer): void {
    this.flood.end()
    this.openScreen().write(chunk)
  }

  size(): [columns: number, rows: number] {
    // Node itself refreshes only the size of process.stdout and process.stderr.
    const screen = this.openScreen() as WriteStream & { _refreshSize(): void }
    screen._refreshSize()
    return screen.getWindowSize()
  }

  /** A job in the background is stopped if it reads from the terminal or changes its modes. */
  isInForeground(): boolean {
    if (!this.isControlling) return true
    if (process.platform === 'linux') {
      const stat = readFileSync('/proc/self/stat', 'latin1')
      const [, , group, , , foreground] = stat.slice(stat.lastIndexOf(')') + 2).split(' ')
      return group === foreground
    }
    return execFileSync('/bin/ps', ['-o', 'stat=', '-p', String(process.pid)]).includes('+')
  }

  private openScreen(): WriteStream {
    return (this.screen ??= new WriteStream(this.open()).on('error', () => {}))
  }
}
