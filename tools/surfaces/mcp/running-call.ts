import type { Answer, ApprovalRequest, Approver } from '../../define/approval.js'
import type { Progress } from '../../define/context.js'
import type { Result } from '../../define/result.js'

/** The signal and callbacks that one MCP request gives the call while the request is open. */
export interface Attendance {
  signal: AbortSignal
  report: (update: Progress) => void
}

export type StartCall = (options: Attendance & { approve?: Approver }) => Promise<Result>

export interface OpenQuestion {
  request: ApprovalRequest
  answer: (answer: Answer) => void
}

/** A call that outlives the request that began it, so that a later one can answer its questions. */
export class RunningCall {
  private readonly cancelled = new AbortController()
  private readonly questions = new Set<OpenQuestion>()
  private readonly result: Promise<Result>
  private onQuestion?: () => void
  private report?: Attendance['report']

  constructor(start: StartCall) {
    this.result = start({
      signal: this.cancelled.signal,
      report: (update) => this.report?.(update),
      approve: (request) => this.ask(request),
    })
  }

  /** Follows the call until it ends or has a question. */
  async attend({ signal, report }: Attendance): Promise<Result | OpenQuestion> {
    const cancel = (): void => this.cancel()
    signal.addEventListener('abort', cancel)
    if (signal.aborted) cancel()
    this.report = report
    try {
      return await Promise.race([this.result, this.nextQuestion()])
    } finally {
      signal.removeEventListener('abort', cancel)
      this.report = undefined
    }
  }

  cancel(): void {
    this.cancelled.abort()
    for (const { answer } of this.questions) answer('unavailable')
  }

  private nextQuestion(): Promise<OpenQuestion> {
    return new Promise((resolve) => {
      this.onQuestion = () => {
        const [oldest] = this.questions
        if (oldest) resolve(oldest)
      }
      this.onQuestion()
    })
  }

  private ask(request: ApprovalRequest): Answer | Promise<Answer> {
    if (this.cancelled.signal.aborted || request.signal?.aborted) return 'unavailable'
    return new Promise((resolve) => {
      const withdraw = (): void => question.answer('unavailable')
      const question: OpenQuestion = {
        request,
        answer: (answer) => {
          this.questions.delete(question)
          request.signal?.removeEventListener('abort', withdraw)
          resolve(answer)
        },
      }
      request.signal?.addEventListener('abort', withdraw)
      this.questions.add(question)
      this.onQuestion?.()
    })
  }
}
