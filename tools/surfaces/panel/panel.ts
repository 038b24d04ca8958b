import { basename } from 'node:path'
import { allowedActions } from '../../api/list.js'
import type { HistoryScope } from '../../api/logs.js'
import { messageOf } from '../../base/errors.js'
import { quote } from '../../base/text.js'
import type { Action } from '../../catalog/action.js'
import { OPS_FOLDER } from '../../catalog/paths.js'
import { Failure } from '../../define/failure.js'
import type { Result } from '../../define/result.js'
import { panelGroups } from '../../generate/emitters/panel.js'
import { readHistory, readLog } from './history.js'
import type { PanelCall } from './panel-run.js'
import type { PanelCatalog } from './protocol.js'
import { handle, type Handlers } from './requests.js'
import { Revisions } from './revisions.js'
import { Runs } from './runs.js'
import { Services } from './services.js'

export interface Listing extends Pick<PanelCatalog, 'broken'> {
  actions: Action[]
}

/** The listing when there is none to read: the reason shows where the actions would. */
export function unreadable(error: unknown): Listing {
  const broken = { id: OPS_FOLDER, source: OPS_FOLDER, diagnostics: [messageOf(error)] }
  return { actions: [], broken: [broken] }
}

/** All that differs between `ops panel` and the tab in Harness. */
export interface PanelHost {
  root: string
  listing(): Listing | Promise<Listing>
  invoke(call: PanelCall): Promise<Result>
  /** Limits history, logs and services. */
  scope?: HistoryScope
}

/** `PanelApi`, whatever carries its requests. */
export class Panel {
  private readonly revisions = new Revisions()
  private readonly runs: Runs
  private readonly services: Services
  private catalogRevision = this.revisions.current

  constructor(private readonly host: PanelHost) {
    this.runs = new Runs(host, this.revisions.touch)
    this.services = new Services(host.root, host.scope?.sessionId, this.revisions.touch)
  }

  get running(): number {
    return this.runs.running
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
      return { repository: basename(root), groups, broken }
    },
    changes: async ({ revision: seen }, gone) => {
      await this.services.watchDuring(this.revisions.after(seen, gone))
      const revision = this.revisions.current
      const runs = this.runs.changedAfter(seen > revision ? 0 : seen)
      return {
        revision,
        catalogRevision: this.catalogRevision,
        runs,
        services: this.services.look(),
      }
    },
    run: ({ id, values }) => ({ key: this.runs.start(id, values).key }),
    stop: ({ key }) => {
      this.runs.find(key).stop()
      return null
    },
    answer: ({ key, approvalId, approve }) => {
      this.runs.find(key).approvals.answer(approvalId, approve)
      return null
    },
    stopService: async ({ id }) => {
      await this.services.stop(id)
      return null
    },
    history: (filter) => readHistory(this.host.root, { ...filter, ...this.host.scope }),
    logs: ({ runId }) => readLog(this.host.root, runId, this.host.scope),
    guide: async ({ id }) => {
      const { actions } = await this.host.listing()
      return (await import('./guide.js')).guideOf(findAction(actions, id), actions)
    },
    definition: async ({ id }) => {
      const action = findAction((await this.host.listing()).actions, id)
      return { ...action, origin: action.source }
    },
  }
}

function findAction(actions: readonly Action[], id: string): Action {
  const action = actions.find((candidate) => candidate.id === id)
  if (!action) throw new Failure('UNKNOWN_ACTION', `There is no action ${quote(id)}.`)
  return action
}
