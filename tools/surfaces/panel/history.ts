import { indexAside } from '../../api/audit-index.js'
import {
  pageOfRuns,
  recentRuns,
  withAuditLog,
  type RecordedRun,
  type RunFilter,
} from '../../api/history.js'
import { wasDeclined, type HistoryScope } from '../../api/logs.js'
import { figuresOf } from '../../api/stats.js'
import type { Figures, HistoryEntry, HistoryPage, HistoryQuery } from './protocol.js'

const MOST_CHILDREN = 200

/** The audit log, as far as a panel may see it. */
export class History {
  private readonly indexed: () => Promise<void>

  constructor(
    private readonly root: string,
    private readonly scope: HistoryScope | undefined,
  ) {
    this.indexed = indexAside(root)
  }

  newest(filter: RunFilter): HistoryEntry[] {
    return recentRuns(this.root, this.within(filter)).map((run) => toEntry(this.root, run))
  }

  async page({ cursor, ...filter }: HistoryQuery): Promise<HistoryPage> {
    await this.indexed()
    const page = withAuditLog(this.root, (log) => pageOfRuns(log, this.within(filter), cursor))
    return { entries: page.runs.map((run) => toEntry(this.root, run)), next: page.next }
  }

  /** None within a scope: they would tell of runs outside it. */
  async figures(actionId: string | undefined): Promise<Figures | null> {
    if (this.scope) return null
    await this.indexed()
    return withAuditLog(this.root, (log) => figuresOf(log, actionId))
  }

  private within(filter: RunFilter): RunFilter {
    if (!this.scope) return filter
    return { ...filter, ...this.scope, since: Math.max(filter.since ?? 0, this.scope.since ?? 0) }
  }
}

function toEntry(root: string, run: RecordedRun): HistoryEntry {
  const { runId, actionId, caller, user, status, errorCode, durationMs, inputs, children } = run
  return {
    runId,
    actionId,
    caller,
    user,
    status,
    errorCode,
    durationMs,
    inputs,
    startedAt: Date.parse(run.startedAt),
    parentRunId: run.parentRunId,
    step: run.step,
    approvedBy: run.approvedBy,
    deniedBy: run.deniedBy ?? null,
    isDeclined: wasDeclined(root, run),
    requestId: run.requestId ?? null,
    environment: run.environment ?? null,
    isAboutService: Boolean(run.stopOf ?? run.restartOf),
    remoteUrl: run.remote ? (run.remote.url ?? '') : null,
    children: children.slice(-MOST_CHILDREN).map((child) => toEntry(root, child)),
    earlierChildren: Math.max(0, children.length - MOST_CHILDREN),
  }
}
