import type { Result, ResultError } from '../../define/result.js'
import {
  readService,
  removeService,
  watchService,
  type ServiceRecord,
} from '../../state/services.js'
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
  /** The losses that no one asked for. */
  private readonly crashes = new Map<string, AbortController>()
  private readonly endedOnRequest = new Set<string>()
  private readonly lossesOnRequest = new WeakSet<ResultError>()
  /** The runs of the services that are up. */
  private readonly up = new Set<string>()
  private onNoneUp = (): void => {}
  /** Of the first service that failed through a request: it needed a stopped one, or did not restart. */
  failureOnRequest: ResultError | null = null
  private readonly watches: (() => void)[] = []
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
        const { runId } = run.identity
        const reportLoss = ({ error }: Result): void => {
          if (!stop.signal.aborted) this.lose(run.action.id, runId, error)
        }
        this.up.add(runId)
        this.started.push({ stop, ended: ended.then(reportLoss) })
        resolve(result)
      }
      const ended = runService({ ...run, signal: stop.signal, onReady })
      ended.then(resolve, reject)
    }).finally(() => run.signal?.removeEventListener('abort', cancel))
  }

  /** For a service that another call started. This call never stops it, but must notice its end. */
  watch({ id, runId }: ServiceRecord): void {
    const stopWatching = watchService(this.root, runId, () => {
      if (readService(this.root, runId)) return
      stopWatching()
      void wasStopped(this.root, runId).then((onRequest) => {
        if (onRequest) this.noteEndOnRequest(runId)
        this.lose(id, runId, null)
      })
    })
    this.up.add(runId)
    this.watches.push(stopWatching)
  }

  /** Aborts, with the error as its reason, when the service ends after it was ready. */
  lossSignal(id: string): AbortSignal {
    return controllerOf(this.losses, id).signal
  }

  /** The same, unless the service ended on request. That stops only what needs it. */
  crashSignal(id: string): AbortSignal {
    return controllerOf(this.crashes, id).signal
  }

  crashOf(id: string): ResultError | undefined {
    return this.crashes.get(id)?.signal.reason as ResultError | undefined
  }

  /** Aborts once no service is up any more. */
  whenNoneIsUp(): AbortSignal {
    const none = new AbortController()
    this.onNoneUp = () => none.abort()
    if (this.up.size === 0) none.abort()
    return none.signal
  }

  /** The end of this run is the work of a request to stop or restart it, or a service that it needs. */
  noteEndOnRequest(runId: string): void {
    this.endedOnRequest.add(runId)
  }

  followsFromRequest(error: ResultError | null): boolean {
    return error !== null && this.lossesOnRequest.has(error)
  }

  /** Stops the newest first, since it may need the older ones. After an interrupt, all at once. */
  async stopAll(signal?: AbortSignal): Promise<void> {
    for (const stopWatching of this.watches) stopWatching()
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

  private lose(id: string, runId: string, error: ResultError | null): void {
    const loss = failed(
      `The service ${id} ended while it was needed. ${error?.message ?? ''}`.trim(),
    )
    if (this.endedOnRequest.has(runId)) {
      this.lossesOnRequest.add(loss)
      this.failureOnRequest ??= error && failed(`The service ${id} failed. ${error.message}`)
    } else controllerOf(this.crashes, id).abort(loss)
    controllerOf(this.losses, id).abort(loss)
    this.up.delete(runId)
    if (this.up.size === 0) this.onNoneUp()
  }
}

function controllerOf(controllers: Map<string, AbortController>, id: string): AbortController {
  if (!controllers.has(id)) controllers.set(id, new AbortController())
  return controllers.get(id)!
}

/** The record of a service goes with it, so only the audit log can tell. */
function wasStopped(root: string, runId: string): Promise<boolean> {
  return import('../../state/audit/runs.js')
    .then(({ findRun }) => Boolean(findRun(root, runId)?.stoppedBy))
    .catch(() => false)
}
