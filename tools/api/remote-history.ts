// The runs that jobs on GitHub have recorded in their artifacts.
import { messageOf } from '../base/errors.js'
import { Failure } from '../define/failure.js'
import type { GitHub } from '../define/github.js'
import {
  artifactsOfRepository,
  downloadFiles,
  isFromFork,
  type Artifact,
} from '../github/artifacts.js'
import { connectToGitHub, TOKEN_HINT } from '../github/client.js'
import { findRepository } from '../github/repository.js'
import { readArtifact, runIdOfArtifact } from '../state/artifact.js'
import { fitsTyped, matches, type RunFilter } from '../state/audit/filter.js'
import { joinRecords, withDescendants, type RecordedRun } from '../state/audit/pair.js'
import type { AuditRecord } from '../state/audit/record.js'

// A workflow's token may make 1,000 requests an hour, and a person's 5,000.
const MOST_DOWNLOADS = 200
const MOST_PAGES = 20
const AT_ONCE = 5
const FILES = ['job.json', 'result.json', 'audit.jsonl']

export interface RemoteHistory {
  /** Those that match, newest first. One whose ancestor matches too appears only under it. */
  runs: RecordedRun[]
  /** Of every job that was read. */
  records: AuditRecord[]
  warnings: string[]
}

/** Reads on until `filter.limit` runs match. `typed` is a run's id or part of it, or its id on GitHub. */
export async function remoteHistory(
  root: string,
  filter: RunFilter,
  typed?: string,
): Promise<RemoteHistory> {
  const github = connectToGitHub(root, process.env, TOKEN_HINT)
  const { host, owner, repo } = findRepository(root, process.env)
  const history: RemoteHistory = { runs: [], records: [], warnings: [] }
  const add = async (artifact: Artifact): Promise<void> => {
    try {
      const { records: found } = readArtifact(await downloadFiles(github, artifact, FILES))
      const runId = String(artifact.workflow_run?.id)
      const remote = { runId, url: `https://${host}/${owner}/${repo}/actions/runs/${runId}` }
      const records = found.map((record) => ({ ...record, remote }))
      history.runs.push(...topRunsOf(root, records).flatMap((run) => outermost(run, filter)))
      history.records.push(...records)
    } catch (error) {
      history.warnings.push(`Cannot read the artifact ${artifact.name}: ${messageOf(error)}.`)
    }
  }

  try {
    for await (const batch of batchesToRead(github, filter, typed, history.warnings)) {
      await Promise.all(batch.map(add))
      if (history.runs.length >= (filter.limit ?? Infinity)) break
    }
  } catch (error) {
    throw new Failure(
      'UNAVAILABLE',
      `Cannot list the artifacts of ${owner}/${repo}: ${messageOf(error)}\nThe token needs read access to Actions.`,
    )
  }
  history.runs.sort(newestFirst)
  return history
}

export function newestFirst(left: RecordedRun, right: RecordedRun): number {
  return Date.parse(right.startedAt) - Date.parse(left.startedAt)
}

async function* batchesToRead(
  github: GitHub,
  { since = -Infinity }: RunFilter,
  typed: string | undefined,
  warnings: string[],
): AsyncGenerator<Artifact[]> {
  const isTooOld = ({ expired, created_at }: Artifact): boolean =>
    expired || Date.parse(created_at ?? '') < since
  const isWanted = (artifact: Artifact): boolean => {
    const runId = runIdOfArtifact(artifact.name)
    if (!runId || isTooOld(artifact) || isFromFork(artifact)) return false
    return (
      typed === undefined || fitsTyped(runId, typed) || String(artifact.workflow_run?.id) === typed
    )
  }
  let [pages, downloads] = [0, 0]
  for await (const page of artifactsOfRepository(github)) {
    const wanted = page.filter(isWanted)
    while (wanted.length > 0 && downloads < MOST_DOWNLOADS) {
      const batch = wanted.splice(0, Math.min(AT_ONCE, MOST_DOWNLOADS - downloads))
      downloads += batch.length
      yield batch
    }
    if (page.every(({ created_at }) => Date.parse(created_at ?? '') < since)) return
    if (wanted.length > 0 || ++pages === MOST_PAGES) {
      warnings.push(
        `Older jobs on GitHub are left out: ops reads ${MOST_DOWNLOADS} records, among ${MOST_PAGES * 100} artifacts.`,
      )
      return
    }
  }
}

function topRunsOf(root: string, oldestFirst: AuditRecord[]): RecordedRun[] {
  const runs = [...joinRecords(root, oldestFirst.toReversed())].map(({ run }) => run)
  // The job is over, whatever process has that number on this machine.
  for (const run of runs) if (run.status === 'running') run.status = 'never ended'
  const nested = new Set(runs.flatMap(({ children }) => children.flatMap(withDescendants)))
  return runs.filter((run) => !nested.has(run))
}

function outermost(run: RecordedRun, filter: RunFilter): RecordedRun[] {
  return matches(run, filter) ? [run] : run.children.flatMap((child) => outermost(child, filter))
}
