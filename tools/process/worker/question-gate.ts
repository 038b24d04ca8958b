import { EventEmitter } from 'node:events'
import { setImmediate } from 'node:timers'
import type { ResultError } from '../../define/result.js'
import { CallError } from './call-error.js'

// Saved on import, before a test can replace it with a fake timer.
const onNextTurn = setImmediate

const CANNOT_WAIT: ResultError = {
  code: 'DENIED',
  message:
    'The script started a program that cannot wait while its question was open. ' +
    'Put await before confirm(), or start the program with an await $`...`.',
  retryable: false,
}

/** Holds a run's commands back while a question is open, and for good after anything but a yes. */
export class QuestionGate {
  private readonly events = new EventEmitter()
  /** Rejects soon after a refusal, once the script's own `catch` and `finally` have had their turn. */
  readonly refused = new Promise<never>((_, reject) => this.events.once('refused', reject))
  private refusal: CallError | undefined
  private open = 0
  private readonly held: (() => void)[] = []

  get isClosed(): boolean {
    return this.open > 0 || this.refusal !== undefined
  }

  /** `answer` gives null for a yes. */
  async ask(answer: () => Promise<ResultError | null>): Promise<void> {
    if (this.refusal) throw this.refusal
    this.open++
    const error = await answer()
    this.open--
    if (error ?? this.refusal) throw this.refuse(error ?? CANNOT_WAIT)
    while (!this.isClosed && this.held.length > 0) this.held.shift()!()
  }

  /** Does it at once, unless the gate is closed. */
  whenOpen(work: () => void): void {
    if (this.isClosed) this.held.push(work)
    else work()
  }

  opened(): Promise<void> {
    return new Promise((resolve) => this.whenOpen(resolve))
  }

  /** For what cannot be held back, such as `$.sync`. */
  requireOpen(): void {
    if (this.isClosed) throw this.refuse(CANNOT_WAIT)
  }

  refuse(error: ResultError): CallError {
    const refusal = (this.refusal ??= new CallError(error, null))
    onNextTurn(() => this.events.emit('refused', refusal))
    return refusal
  }
}
