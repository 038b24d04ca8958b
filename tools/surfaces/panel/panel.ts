import { basename } from 'node:path'
import { allowedActions } from '../../api/list.js'
import { quote } from '../../base/text.js'
import type { Action } from '../../catalog/action.js'
import { LAUNCHER } from '../../catalog/paths.js'
import { Failure } from '../../define/failure.js'
import { panelGroups } from '../../generate/emitters/panel.js'
import { maskedDefinition } from './definition.js'
import { secretNames } from './form.js'
import { History } from './history.js'
import type { PanelHost } from './host.js'
import { handle, type Handlers } from './methods.js'
import type { PanelRun } from './panel-run.js'
import { Requests } from './requests.js'
import { Revisions } from './revisions.js'
import { readError, readLog, readPiece } from './run-files.js'
import { Runs } from './runs.js'
import { Services } from './services.js'

const POLL_MS = 500

/** `PanelApi`, whatever carries its requests. */
export class Panel {
  private readonly revisions = new Revisions()
  private readonly runs: Runs
  private readonly services: Services
  private readonly requests: Requests
  private readonly history: History
  private catalogRevision = this.revisions.current

  constructor(private readonly host: PanelHost) {
    this.services = new Services(host, this.revisions.touch)
    // A service that crashes before a page next asks has then been seen.
    this.runs = new Runs(host, this.revisions.touch, () => this.services.look())
    this.requests = new Requests(host, this.runs, this.revisions.touch)
    this.history = new History(host.root, host.scope)
  }

  get running(): number {
    return this.runs.running.length
  }

  /** Whether a page is in front of someone. */
  get isWatched(): boolean {
    return this.revisions.isAwaited
  }

  /** Rejects with a Failure for a request that is refused. */
  handle(method: string, request: unknown, gone: AbortSignal): Promise<unknown> {
    return handle(this.handlers, method, request, gone)
  }

  catalogChanged(): void {
    this.catalogRevision = this.revisions.touch()
  }

  /** Stops the runs, and tells the waiting pages how they ended. */
  async close(reason?: unknown): Promise<void> {
    await this.runs.close(reason)
    this.revisions.publish()
  }

  private readonly handlers: Handlers = {
    catalog: async () => {
      const { root } = this.host
      const { actions, broken } = await this.host.listing()
      const groups = panelGroups(await allowedActions(root, actions, 'panel'))
      const canRestart = 'restart' in this.host
      const secretInputs = secretNames(actions)
      return { repository: basename(root), groups, broken, canRestart, secretInputs }
    },
    changes: async ({ revision: seen, wait = true }, gone) => {
      await this.watchDuring(this.revisions.after(wait ? seen : 0, gone))
      const revision = this.revisions.current
      return {
        revision,
        catalogRevision: this.catalogRevision,
        runs: this.runs.changedAfter(seen > revision ? 0 : seen),
        running: this.runs.running.map(({ key }) => key),
        services: this.services.running,
        endedServices: this.services.ended,
        requests: this.requests.waiting,
      }
    },
    run: (request) => ({ key: this.runs.start(request).key }),
    resume: ({ key }) => {
      const { request, result } = this.runs.find(key)
      if (!result) throw new Failure('STALE', 'That run has not ended.')
      return { key: this.runs.start({ ...request, resume: result.runId }).key }
    },
    stop: ({ key }) => {
      this.runs.find(key).stop()
      return null
    },
    answer: ({ key, approvalId, approve }) => {
      this.runs.find(key).approvals.answer(approvalId, approve)
      return null
    },
    stopService: async ({ id, runId }) => {
      await this.services.stop(runId ?? id)
      return null
    },
    restartService: ({ runId }) => ({ key: this.restart(runId).key }),
    dismissService: ({ runId }) => {
      this.services.dismiss(runId)
      return null
    },
    reviewRequest: ({ requestId }) => this.requests.review(requestId),
    approveRequest: ({ requestId, hash }) => this.requests.approve(requestId, hash),
    denyRequest: async ({ requestId, reason }) => {
      await this.requests.deny(requestId, reason)
      return null
    },
    history: (filter) => this.history.newest(filter),
    historyPage: (query) => this.history.page(query),
    figures: ({ actionId }) => this.history.figures(actionId),
    logs: ({ runId }) => readLog(this.host, runId),
    errorMessage: ({ runId }) => readError(this.host, runId),
    file: (request) => readPiece(this.host, request),
    guide: async ({ id }) => {
      const { actions } = await this.host.listing()
      return (await import('./guide.js')).guideOf(findAction(actions, id), actions)
    },
    definition: async ({ id }) => {
      const action = findAction((await this.host.listing()).actions, id)
      return { ...maskedDefinition(action), origin: action.source }
    },
  }

  /** What other processes change is looked at only for as long as a page waits. */
  private async watchDuring(waiting: Promise<void>): Promise<void> {
    const look = (): Promise<void> => {
      this.services.look()
      return this.requests.look()
    }
    const timer = setInterval(() => void look(), POLL_MS).unref()
    await waiting.finally(() => clearInterval(timer))
    await look()
  }

  private restart(runId: string): PanelRun {
    const { id, partOf } = this.services.find(runId)
    const command = `${LAUNCHER} service restart ${runId}`
    const { restart } = this.host
    if (!restart) throw new Failure('UNAVAILABLE', `Restart it in a terminal: ${command}`)
    return this.runs.start(
      { id: partOf ?? id, values: {} },
      { kind: 'restart', command, start: (following) => restart(runId, following) },
    )
  }
}

function findAction(actions: readonly Action[], id: string): Action {
  const action = actions.find((candidate) => candidate.id === id)
  if (!action) throw new Failure('UNKNOWN_ACTION', `There is no action ${quote(id)}.`)
  return action
}
