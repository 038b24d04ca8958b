import { randomUUID } from 'node:crypto'
import type { Answer, Approver } from '../../define/approval.js'
import { Failure } from '../../define/failure.js'
import type { RunView } from './protocol.js'

interface Waiting {
  id: string
  question: string
  settle(answer: Answer): void
}

/** The questions of one run, shown one at a time: steps side by side may each have one. */
export class Approvals {
  private waiting: Waiting[] = []

  constructor(private readonly changed: () => void) {}

  readonly ask: Approver = ({ question, signal }) =>
    new Promise((resolve) => {
      const id = randomUUID()
      const withdraw = (): void => settle('unavailable')
      const settle = (answer: Answer): void => {
        signal?.removeEventListener('abort', withdraw)
        this.waiting = this.waiting.filter((other) => other.id !== id)
        this.changed()
        resolve(answer)
      }
      if (signal?.aborted) return withdraw()
      signal?.addEventListener('abort', withdraw)
      this.waiting.push({ id, question, settle })
      this.changed()
    })

  /** By id, so that a late click never answers a question that its page has not shown. */
  answer(id: string, approve: boolean): void {
    const [shown] = this.waiting
    if (shown?.id !== id) {
      throw new Failure('STALE', 'That question has already been answered, or was withdrawn.')
    }
    shown.settle(approve ? { by: 'panel' } : 'declined')
  }

  view(): RunView['approval'] {
    const [shown] = this.waiting
    return shown ? { id: shown.id, question: shown.question } : null
  }
}
