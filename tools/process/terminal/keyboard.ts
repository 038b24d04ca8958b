import { closeSync, constants, readSync } from 'node:fs'
import type { SocketConstructorOpts } from 'node:net'
import { ReadStream } from 'node:tty'
import { beforeSuspending } from '../job-control.js'

const END_OF_FILE = Buffer.of(4)

interface Device {
  open(flags?: number): number
  isInForeground(): boolean
  keepModes(change: () => void): () => void
}

export interface KeyReader {
  type(keys: Buffer): void
  /** It no longer gets the keys, and may ask for them again. */
  onLost(): void
}

/**
 * Passes what a person types to one reader at a time. While no one has the keyboard, ops leaves the
 * terminal alone, so what is typed ahead stays there for the shell.
 */
export class Keyboard {
  private holder: { reader: KeyReader; restoreModes: () => void } | undefined
  private keys: ReadStream | undefined
  private reservations = 0

  constructor(private readonly device: Device) {
    beforeSuspending.add(() => this.release())
  }

  /** False if the reader must wait: for another, for a question of ops, or for `fg`. */
  take(reader: KeyReader): boolean {
    if (this.holder || this.reservations > 0 || !this.device.isInForeground()) return false
    try {
      const typedAhead = this.readLines()
      const keys = (this.keys ??= this.openKeys())
      this.holder = { reader, restoreModes: this.device.keepModes(() => keys.setRawMode(true)) }
      keys.resume()
      for (const line of typedAhead) reader.type(line)
      return true
    } catch {
      return false // The terminal has been closed.
    }
  }

  /** Without a reader, whoever has the keyboard loses it. */
  release(reader = this.holder?.reader): void {
    const { holder } = this
    if (!holder || holder.reader !== reader) return
    this.holder = undefined
    this.keys?.pause().setRawMode(false)
    holder.restoreModes()
    reader.onLost()
  }

  /** Keeps the keyboard from all readers, until the function that this returns is called. */
  reserve(): () => void {
    this.reservations++
    this.release()
    return () => void this.reservations--
  }

  /** What was entered already. A Ctrl-D among it would not survive the change of modes. */
  private readLines(): Buffer[] {
    const fd = this.device.open(constants.O_NONBLOCK)
    const lines: Buffer[] = []
    try {
      while (lines.at(-1) !== END_OF_FILE) {
        const line = Buffer.alloc(4096)
        const length = readSync(fd, line)
        lines.push(length === 0 ? END_OF_FILE : line.subarray(0, length))
      }
    } catch {
      // EAGAIN: there is no more.
    }
    closeSync(fd)
    return lines
  }

  private openKeys(): ReadStream {
    const buffer = Buffer.alloc(4096)
    const callback = (length: number): boolean => {
      this.holder?.reader.type(Buffer.from(buffer.subarray(0, length)))
      return true
    }
    // Only with `onread` does a paused stream stop reading at once.
    const options = { onread: { buffer, callback } } as SocketConstructorOpts
    return new ReadStream(this.device.open(), options).on('error', () => {})
  }
}
