import { uptimeMs } from '../../base/clock.js'
import { send } from '../stop-tree.js'
import type { Keyboard, KeyReader } from './keyboard.js'
import { modesOf } from './modes.js'
import { waitsForKeys } from './waits-for-keys.js'

const FIRST_LOOK_MS = 30
const LONGEST_PAUSE_MS = 400
/** Sooner than an unfinished line is shown, so that echo is off by the time a prompt appears. */
const AFTER_PROMPT_MS = 10
/** How long after its start or its last output a process is expected to change the modes. */
const ACTIVE_MS = 2000
const REACTION_MS = 100
const SIGNAL_KEYS = [
  [0x03, 'SIGINT'],
  [0x1c, 'SIGQUIT'],
] as const

export interface RelayOptions {
  keyboard: Keyboard
  /** The pseudo-terminal. */
  path: string
  fd: number
  write: (keys: Buffer) => void
  /** The leader of its session. */
  pid: number
  isStdin: boolean
  /** Whether a signal may go to the whole process group of ops, as the terminal's own would. */
  signalsGroup: boolean
}

/**
 * Passes keys to a pseudo-terminal, but only from the moment that a program there wants them:
 * keys that ops has read can never be given back to the shell.
 */
export class KeyRelay implements KeyReader {
  /** Hears when the process gets the keyboard, and when it loses it. */
  onKeyboard: (isTaken: boolean) => void = () => {}
  /** If set, Ctrl-C and Ctrl-\ go to the process alone, and this hears of them. */
  onInterruptKey: (() => void) | undefined
  private timer: NodeJS.Timeout | undefined
  private pause = FIRST_LOOK_MS
  private activeAt = uptimeMs()
  private modesReadAt = uptimeMs()
  private lookedAt = uptimeMs()
  private isMidLine = false
  private state: 'watching' | 'wanted' | 'relaying' | 'ended' = 'watching'

  constructor(private readonly options: RelayOptions) {
    this.lookIn(FIRST_LOOK_MS)
  }

  noteOutput(chunk: Buffer): void {
    this.activeAt = uptimeMs()
    this.isMidLine = chunk.at(-1) !== 0x0a
    // Output that never pauses must not put the next look off for ever.
    const isOverdue =
      this.activeAt - this.lookedAt > LONGEST_PAUSE_MS && this.pause === FIRST_LOOK_MS
    if (this.state !== 'watching' || !this.isMidLine || isOverdue) return
    this.pause = FIRST_LOOK_MS
    this.lookIn(AFTER_PROMPT_MS)
  }

  type(keys: Buffer): void {
    const { write, fd } = this.options
    const signal = SIGNAL_KEYS.find(([key]) => keys.includes(key))?.[1]
    if (!signal) return write(keys)
    if (this.onInterruptKey) {
      this.onInterruptKey()
      return write(keys)
    }
    if (modesOf(fd).sendsSignals) return this.interrupt(signal)
    // It is a key like any other for this program. A prompt that gives up on it leaves raw mode.
    write(keys)
    setTimeout(() => {
      if (this.state === 'relaying' && modesOf(fd).sendsSignals) this.interrupt(signal)
    }, REACTION_MS).unref()
  }

  onLost(): void {
    this.onKeyboard(false)
    if (this.state === 'ended') return
    this.state = 'wanted'
    this.lookIn(FIRST_LOOK_MS)
  }

  end(): void {
    this.state = 'ended'
    clearTimeout(this.timer)
    this.options.keyboard.release(this)
  }

  private interrupt(signal: NodeJS.Signals): void {
    this.options.keyboard.release(this)
    send(this.options.signalsGroup ? 0 : process.pid, signal)
  }

  private lookIn(ms: number): void {
    clearTimeout(this.timer)
    this.timer = setTimeout(() => this.look(), ms).unref()
  }

  private look(): void {
    this.lookedAt = uptimeMs()
    if (this.state === 'watching' && this.wantsKeys()) this.state = 'wanted'
    if (this.state === 'wanted' && this.options.keyboard.take(this)) {
      this.state = 'relaying'
      return this.onKeyboard(true)
    }
    this.pause = Math.min(this.pause * 1.5, LONGEST_PAUSE_MS)
    this.lookIn(this.state === 'wanted' ? REACTION_MS : this.pause)
  }

  private wantsKeys(): boolean {
    const { pid, path, fd, isStdin } = this.options
    if (waitsForKeys(pid, path) ?? (isStdin || this.isMidLine)) return true
    // Reading the modes starts a program, so it is done less often.
    const now = uptimeMs()
    if (now - this.activeAt > ACTIVE_MS || now - this.modesReadAt < LONGEST_PAUSE_MS) return false
    this.modesReadAt = now
    return !modesOf(fd).isPlain
  }
}
