// `ops audit --remote`: the runs of this checkout, and those of GitHub's jobs.
import {
  matches,
  matchingIds,
  PAGE_SIZE,
  recentRunsIn,
  recordsOfRuns,
  recordsOldestFirst,
  withDescendants,
  type AuditLog,
  type AuditRecord,
  type RecordedRun,
  type RunFilter,
} from '../../../../api/history.js'
import { newestFirst, remoteHistory, type RemoteHistory } from '../../../../api/remote-history.js'
import { compareText, quote } from '../../../../base/text.js'
import { visible } from '../../../../base/visible.js'
import { complain } from '../../output.js'
import { UsageError } from '../../usage-error.js'
import { runDetails, runTable, type ShownRun } from './run-table.js'

export async function runsWithRemote(log: AuditLog, filter: RunFilter): Promise<RecordedRun[]> {
  return merge(log, filter, await read(log, filter))
}

/** Oldest first. */
export async function recordsWithRemote(log: AuditLog, filter: RunFilter): Promise<AuditRecord[]> {
  const remote = await read(log, filter)
  const runs = filter.limit ? merge(log, filter, remote) : remote.runs
  const matching = runs.flatMap(withDescendants).filter((run) => matches(run, filter))
  const ids = new Set(matching.map(({ runId }) => runId))
  const local =
    Object.keys(filter).length === 0
      ? recordsOldestFirst(log.root)
      : recordsOfRuns(log, filter.limit ? ids : matchingIds(log, filter))
  const records = [...local]
  // A runner's own checkout has its jobs in both places.
  for (const { runId } of records) ids.delete(runId)
  return records
    .concat(remote.records.filter(({ runId }) => ids.has(runId)))
    .sort((left, right) => compareText(left.time, right.time))
}

/** The jobs that `typed` names: one, or all those of a run on GitHub. Undefined if it names none. */
export async function remoteRun(log: AuditLog, typed: string): Promise<ShownRun | undefined> {
  if (typed === '') return undefined
  const found = typed === 'last' ? await newest(log) : await read(log, {}, typed)
  const [first, ...others] = found.runs
  const other = others.find(({ remote }) => remote?.runId !== typed)
  if (first && other) {
    const examples = `${quote(first.runId)} and ${quote(other.runId)}`
    throw new UsageError(
      `${quote(typed)} fits several runs, such as ${examples}. Give more of the id.`,
    )
  }
  const texts = found.runs.map((run) => `${runTable([run])}\n\n${runDetails(run)}`)
  return first && { text: texts.join('\n\n'), records: found.records }
}

async function newest(log: AuditLog): Promise<RemoteHistory> {
  const remote = await read(log, { limit: 1 })
  const runs = merge(log, { limit: 1 }, remote).filter((run) => remote.runs.includes(run))
  const records = remote.records.filter(({ traceId }) => traceId === runs[0]?.traceId)
  return { ...remote, runs, records }
}

async function read(log: AuditLog, filter: RunFilter, typed?: string): Promise<RemoteHistory> {
  const history = await remoteHistory(log.root, filter, typed)
  for (const warning of history.warnings) complain(`ops: warning: ${visible(warning)}`)
  return history
}

function merge(log: AuditLog, filter: RunFilter, remote: RemoteHistory): RecordedRun[] {
  const local = recentRunsIn(log, filter)
  const others = remote.runs.filter(({ runId }) => !local.some((run) => run.runId === runId))
  return [...local, ...others].sort(newestFirst).slice(0, filter.limit ?? PAGE_SIZE)
}
