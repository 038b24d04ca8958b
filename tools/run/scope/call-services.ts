import type { Result, ResultError } from '../../define/result.js'
import { POLL_MS, readService, removeService, type ServiceRecord } from '../../state/services.js'
import { failed } from '../model/outcome.js'
import type { Run } from '../model/run.js'

interface Started {
  stop: AbortController
  ended: Promise<unknown>
}

/** The services that one call has started or found running, and which of them it has lost. */
export class CallServices {
  /** In the order in which they became ready. */
  private readonly started: Started[] = []
  private readonly losses = new Map<string, AbortController>()
  private readonly watches: NodeJS.Timeout[] = []
  private readonly listed = new Set<string>()

  constructor(private readonly root: string) {}

  /** Resolves when the service is ready, or has failed. From then on it belongs to the whole call. */
  start(run: Run, runService: (run: Run) => Promise<Result>): Promise<Result> {
    const stop = new AbortController()
    const cancel = (): void => stop.abort(run.signal?.reason)
    if (run.signal?.aborted) cancel()
    run.signal?.addEventListener('abort', cancel)
    return new Promise<Result>((resolve, reject) => {
      const onReady = (result: Result): void => {
        const reportLoss = ({ error }: Result): void => {
          if (!stop.signal.aborted) this.lose(run.action.id, error?.message)
        }
        this.started.push({ stop, ended: ended.then(reportLoss) })
        resolve(result)
      }
      const ended = runService({ ...run, signal: stop.signal, onReady })
      ended.then(resolve, reject)
    }).finally(() => run.signal?.removeEventListener('abort', cancel))
  }

  /** For a service that another call started. This call never stops it, but must notice its end. */
  watch({ id, runId }: ServiceRecord): void {
    const check = (): void => void (readService(this.root, runId) ?? this.lose(id))
    this.watches.push(setInterval(check, POLL_MS * 2))
  }

  /** Aborts, with the error as its reason, when the service ends after it was ready. */
  lossSignal(id: string): AbortSignal {
    return this.controllerOf(id).signal
  }

  lossOf(id: string): ResultError | undefined {
    return this.losses.get(id)?.signal.reason as ResultError | undefined
  }

  /** Stops the newest first, since it may need the older ones. After an interrupt, all at once. */
  async stopAll(signal?: AbortSignal): Promise<void> {
    this.watches.forEach(clearInterval)
    for (const { stop, ended } of this.started.toReversed()) {
      stop.abort(signal?.reason)
      if (!signal?.aborted) await ended
    }
    await Promise.all(this.started.map(({ ended }) => ended))
  }

  noteListed(runId: string): void {
    this.listed.add(runId)
  }

  /** Call it after the run's audit record is written, since a stop returns once this is done. */
  unlist(runId: string): void {
    if (this.listed.delete(runId)) removeService(this.root, runId)
  }

  private lose(id: string, reason = ''): void {
    const message = `The service ${id} ended while it was needed. ${reason}`.trimEnd()
    this.controllerOf(id).abort(failed(message))
  }

  private controllerOf(id: string): AbortController {
    if (!this.losses.has(id)) this.losses.set(id, new AbortController())
    return this.losses.get(id)!
  }
}
