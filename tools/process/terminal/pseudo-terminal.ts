import type { ChildProcess } from 'node:child_process'
import { closeSync, constants, openSync, readSync, writeSync } from 'node:fs'
import type { Socket, SocketConstructorOpts } from 'node:net'
import { ReadStream } from 'node:tty'
import { uptimeMs } from '../../base/clock.js'
import { codeOf } from '../../base/errors.js'
import { drain } from '../drain.js'
import { msSinceResuming, suspend } from '../job-control.js'
import { privateDescriptors } from '../private-descriptors.js'
import { KeyRelay } from './key-relay.js'
import type { Keyboard } from './keyboard.js'
import type { PtyLibrary } from './library.js'
import { LineEnds } from './line-ends.js'
import { ReadAhead, type Follower } from './read-ahead.js'
import { CONTROL_FD, JOB_FDS, underLeader, type Stdio } from './session-leader.js'

const BATCH_BYTES = 64 * 1024
/** Output that flows is read for this long at a stretch. Keys, signals and timers wait meanwhile. */
const STRETCH_MS = 10
/** A thread is worth its start only after this much output, and for a stretch of this size. */
const [FLOOD_BYTES, FLOWING_BYTES] = [2 * 2 ** 20, 16 * 1024]
const RETRY_MS = 10
/** A stop that is reported this soon after a suspension is that suspension itself. */
const OWN_STOP_MS = 100
/** By then an unfinished line, which masking holds back a little, has been shown. */
const SHOWN_MS = 70

interface PersonsTerminal {
  keyboard: Keyboard
  isControlling: boolean
  isInForeground(): boolean
  size(): [columns: number, rows: number]
}

// SIGWINCH has one listener for all of them, since Node warns of more than ten.
const living = new Set<PseudoTerminal>()
const resizeAll = (): void => living.forEach((each) => each.resize())
process.on('SIGWINCH', resizeAll).on('SIGCONT', resizeAll)

/** Made at the first flood, and shared by all. */
let ahead: ReadAhead | undefined

/** The terminal of one tree. It stands for a person's, with ops in between. */
export class PseudoTerminal {
  /** The side that the process gets. ops keeps it open, or Node would miss the last output. */
  readonly fd: number
  onOutput: (chunk: Buffer) => void = () => {}
  /** There once the process has started. */
  keys: KeyRelay | undefined
  private readonly path: string
  private readonly master: number
  private readonly reader: ReadStream
  private readonly buffer = Buffer.allocUnsafe(BATCH_BYTES)
  private readonly lineEnds = new LineEnds((chunk) => this.onOutput(chunk))
  private passedBytes = 0
  private follower: Follower | undefined
  private untyped = Buffer.alloc(0)

  constructor(
    private readonly person: PersonsTerminal,
    private readonly library: PtyLibrary,
    private readonly bash: string,
  ) {
    const { master, slave, pty } = library.open(...person.size())
    this.master = master
    this.path = pty
    // The library's own descriptor does not block, and every child would inherit it.
    this.fd = openSync(pty, constants.O_RDWR | constants.O_NOCTTY)
    closeSync(slave)
    const callback = (length: number): boolean => {
      this.readStretch(length)
      return true
    }
    const options = { onread: { buffer: this.buffer, callback } } as SocketConstructorOpts
    // Reading fails with EIO once no process has the other side open.
    this.reader = new ReadStream(master, options).on('error', () => {}).resume()
    privateDescriptors.add(master)
    living.add(this)
  }

  launch(argv: readonly string[], stdio: Stdio): { argv: string[]; stdio: Stdio } {
    return underLeader(this.bash, { path: this.path, fd: this.fd }, argv, stdio)
  }

  /** Node's sockets to the stdin, stdout and stderr of the job, where it has any. */
  socketsOf(leader: ChildProcess): (Socket | null)[] {
    return JOB_FDS.map((fd) => (leader.stdio as unknown[] | undefined)?.[fd] as Socket | null)
  }

  attach(leader: ChildProcess, isStdin: boolean): void {
    const { keyboard, isControlling } = this.person
    if (leader.pid === undefined) return
    this.keys = new KeyRelay({
      keyboard,
      path: this.path,
      fd: this.fd,
      write: (keys) => this.type(keys),
      pid: leader.pid,
      isStdin,
      signalsGroup: isControlling,
    })
    leader.once('exit', () => this.keys?.end())
    const control = (leader.stdio as unknown[])[CONTROL_FD] as Socket
    control.on('error', () => {})
    control.on('data', () => {
      // What a program prints as it stops, such as leaving the full screen, comes before the prompt.
      this.stopReadingAhead()
      while (this.readMore(0) === 'more');
      setTimeout(() => {
        if (msSinceResuming() > OWN_STOP_MS + SHOWN_MS) {
          suspend(isControlling && this.person.isInForeground() ? 'job' : 'ops')
        }
        control.write('\n')
      }, SHOWN_MS)
    })
  }

  resize(): void {
    this.library.resize(this.master, ...this.person.size())
  }

  /** Reads the last output. What is still running keeps a terminal that it can write to. */
  async close(): Promise<void> {
    living.delete(this)
    this.stopReadingAhead()
    this.keys?.end()
    // The system holds much less than a batch or two, but what lives on may write without end.
    if (this.readMore(0) === 'more') this.readMore(0)
    closeSync(this.fd)
    if (this.readMore(0) === 'ended') this.reader.destroy()
    else await drain(this.reader)
    this.lineEnds.flush()
    privateDescriptors.delete(this.master)
  }

  private readStretch(filled: number): void {
    const before = this.passedBytes
    const until = uptimeMs() + STRETCH_MS
    let state = this.readMore(filled)
    while (state === 'more' && uptimeMs() < until) state = this.readMore(0)
    const isFlood = this.passedBytes > FLOOD_BYTES && this.passedBytes - before >= FLOWING_BYTES
    if (isFlood && living.has(this)) this.readAhead()
  }

  /** A terminal gives 4 KB at a time. Passing on more at once saves most of the work for each. */
  private readMore(filled: number): 'more' | 'empty' | 'ended' {
    let state: 'more' | 'empty' | 'ended' = this.reader.destroyed ? 'ended' : 'more'
    try {
      while (state === 'more' && filled < BATCH_BYTES) {
        const length = readSync(this.master, this.buffer, filled, BATCH_BYTES - filled, null)
        if (length === 0) state = 'ended'
        filled += length
      }
    } catch (error) {
      state = codeOf(error) === 'EAGAIN' ? 'empty' : 'ended'
    }
    if (filled > 0) this.pass(this.buffer.subarray(0, filled))
    return state
  }

  private pass(chunk: Buffer): void {
    this.passedBytes += chunk.length
    this.keys?.noteOutput(chunk)
    this.lineEnds.write(chunk)
  }

  private readAhead(): void {
    const follower: Follower = {
      onBatch: (batch) => this.pass(batch),
      onEnd: () => void this.reader.resume(),
    }
    if (!(ahead ??= new ReadAhead()).start(this.master, follower)) return
    this.follower = follower
    this.reader.pause()
  }

  private stopReadingAhead(): void {
    if (this.follower) ahead?.stop(this.follower)
  }

  /** Never blocks: with a long paste, the process may need its output read before it reads on. */
  private type(keys: Buffer): void {
    const isWaiting = this.untyped.length > 0
    this.untyped = Buffer.concat([this.untyped, keys])
    const attempt = (): void => {
      if (!living.has(this)) return
      try {
        this.untyped = this.untyped.subarray(writeSync(this.master, this.untyped))
      } catch {
        // EAGAIN: the terminal is full.
      }
      if (this.untyped.length > 0) setTimeout(attempt, RETRY_MS)
    }
    if (!isWaiting) attempt()
  }
}
