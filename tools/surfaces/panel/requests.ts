import { isDeepStrictEqual } from 'node:util'
import {
  approveRequest,
  denyRequest,
  listRequests,
  requirePerson,
  reviewRequest,
  type WaitingRequest,
} from '../../api/requests.js'
import { messageOf } from '../../base/errors.js'
import { Failure } from '../../define/failure.js'
import type { Result } from '../../define/result.js'
import type { Following, PanelHost } from './host.js'
import type { FormValues, ReviewView } from './protocol.js'
import type { Runs } from './runs.js'

const SHORTEST_REST_MS = 400
/** A look hashes all the code of each request, which must not take much of the server's time. */
const REST_FOR_EACH_MS = 10

/** The agents' calls that wait for a person. Other processes make and answer them, so it has to look. */
export class Requests {
  waiting: WaitingRequest[] = []
  private looking: Promise<void> | undefined
  private restsUntil = 0

  constructor(
    private readonly host: PanelHost,
    private readonly runs: Runs,
    private readonly changed: () => void,
  ) {}

  async look(): Promise<void> {
    if (!this.host.takesRequests || performance.now() < this.restsUntil) return
    await (this.looking ??= this.read().finally(() => (this.looking = undefined)))
  }

  async review(requestId: string): Promise<ReviewView> {
    const { question, details, inputs, hash } = await reviewRequest(this.root, requestId)
    return { question, details, inputs, hash, whyNoAnswer: whyNoAnswer() }
  }

  /** Settles once the run has begun, so that a refusal reaches the person who reads the review. */
  async approve(requestId: string, hash: string): Promise<{ key: string }> {
    const { root, runs } = this
    const { actionId, inputs, command } = (await reviewRequest(root, requestId)).request
    const answered = { by: 'panel', hash }
    return new Promise((resolve, reject) => {
      const onStart = (): void => resolve({ key: run.key })
      const start = (following: Following): Promise<Result> => {
        const running = approveRequest(root, requestId, { ...following, answered, onStart })
        running.then(onStart, (error: Error) => {
          runs.forget(run)
          reject(error)
        })
        return running
      }
      const values = inputs as FormValues
      const run = runs.start({ id: actionId, values }, { kind: 'request', command, start })
    })
  }

  async deny(requestId: string, reason: string | undefined): Promise<void> {
    await denyRequest(this.root, requestId, { by: 'panel', reason })
    await this.read()
  }

  private get root(): string {
    if (this.host.takesRequests) return this.host.root
    throw new Failure('DENIED', 'Requests are answered in ".ops/ops panel" or a terminal.')
  }

  private async read(): Promise<void> {
    const began = performance.now()
    // A state folder that cannot be read must not end the server from a timer.
    const waiting = await listRequests(this.root).catch(() => this.waiting)
    if (!isDeepStrictEqual(waiting, this.waiting)) this.changed()
    this.waiting = waiting
    const now = performance.now()
    this.restsUntil = now + Math.max(SHORTEST_REST_MS, (now - began) * REST_FOR_EACH_MS)
  }
}

function whyNoAnswer(): string | null {
  try {
    requirePerson('approves')
    return null
  } catch (error) {
    return messageOf(error)
  }
}
