import { randomUUID } from 'node:crypto'
import type { Answer, ApprovalRequest, Approver } from '../../define/approval.js'
import { Failure } from '../../define/failure.js'
import type { ApprovalView, RunView } from './protocol.js'

interface Waiting {
  view: ApprovalView
  settle(answer: Answer): void
}

/** The questions of one run, shown one at a time: steps side by side may each have one. */
export class Approvals {
  private waiting: Waiting[] = []
  private readonly asked = new Set<RunView['questions'][number]>()

  constructor(
    private readonly changed: () => void,
    /** Asks in place of the page. */
    private readonly elsewhere?: Approver,
  ) {}

  readonly ask: Approver = async (request) => {
    const question: RunView['questions'][number] = { step: request.step ?? [], state: 'waiting' }
    this.asked.add(question)
    this.changed()
    const answer = await (this.elsewhere ? this.elsewhere(request) : this.askPage(request))
    if (answer === 'declined') question.state = 'declined'
    else this.asked.delete(question)
    this.changed()
    return answer
  }

  /** By id, so that a late click never answers a question that its page has not shown. */
  answer(id: string, approve: boolean): void {
    const [shown] = this.waiting
    if (shown?.view.id !== id) {
      throw new Failure('STALE', 'That question has already been answered, or was withdrawn.')
    }
    shown.settle(approve ? { by: 'panel' } : 'declined')
  }

  view(): Pick<RunView, 'approval' | 'questions'> {
    return { approval: this.waiting[0]?.view ?? null, questions: [...this.asked] }
  }

  private askPage(request: ApprovalRequest): Promise<Answer> {
    const { question, details, inputs, effect, step = [], signal } = request
    return new Promise((resolve) => {
      const view = { id: randomUUID(), question, details, inputs, effect, step }
      const withdraw = (): void => settle('unavailable')
      const settle = (answer: Answer): void => {
        signal?.removeEventListener('abort', withdraw)
        this.waiting = this.waiting.filter((other) => other.view !== view)
        resolve(answer)
      }
      if (signal?.aborted) return withdraw()
      signal?.addEventListener('abort', withdraw)
      this.waiting.push({ view, settle })
    })
  }
}
