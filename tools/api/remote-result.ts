// What the jobs of a run on GitHub printed and returned, from the artifacts that they uploaded.
import { messageOf } from '../base/errors.js'
import type { Json } from '../base/json.js'
import { withoutEscapes } from '../base/terminal-text/escapes.js'
import { compareText } from '../base/text.js'
import { visible } from '../base/visible.js'
import type { GitHub } from '../define/github.js'
import { artifactsOfRun, downloadFiles } from '../github/artifacts.js'
import { ARTIFACT_FILES, readArtifact, runIdOfArtifact, type JobRecord } from '../state/artifact.js'

export interface RemoteOutput {
  /** The action's data, or for a matrix `{ matrix, status, data }` for each job. */
  data?: Json
  /** Whole. */
  log: string
  /** As in a Result: the start and the end of a long log. */
  logs: string
  truncated: boolean
  /** Whether a command's output is the data, so that the log shows it already. */
  isDataInLog: boolean
  errors: string[]
  /** Why there is nothing to show. */
  warning?: string
}

const NO_OUTPUT: RemoteOutput = {
  log: '',
  logs: '',
  truncated: false,
  isDataInLog: false,
  errors: [],
}

/** Never throws: the run has happened, and its conclusion stands. */
export async function fetchOutput(github: GitHub, runId: number): Promise<RemoteOutput> {
  try {
    const jobs: JobRecord[] = []
    for (const artifact of await artifactsOfRun(github, runId)) {
      if (!runIdOfArtifact(artifact.name)) continue
      jobs.push(readArtifact(await downloadFiles(github, artifact, ARTIFACT_FILES)))
    }
    if (jobs.length > 0) return outputOf(jobs)
    return { ...NO_OUTPUT, warning: 'The run uploaded no record, so its log is only on GitHub.' }
  } catch (error) {
    return { ...NO_OUTPUT, warning: `Cannot read the record of the run: ${messageOf(error)}.` }
  }
}

function outputOf(unordered: JobRecord[]): RemoteOutput {
  const nameOf = ({ matrix }: JobRecord): string => JSON.stringify(matrix)
  const jobs = unordered.toSorted((left, right) => compareText(nameOf(left), nameOf(right)))
  const isMatrix = jobs.some(({ matrix }) => matrix !== null)
  const titled = (job: JobRecord, text: string): string =>
    printable(isMatrix ? `[${nameOf(job)}]\n${text.replace(/(?<=[^\n])$/, '\n')}` : text)
  const ofEachJob = jobs.map(({ matrix, result: { ok, data } }) => ({
    matrix,
    status: ok ? 'succeeded' : 'failed',
    data,
  }))
  return {
    data: isMatrix ? ofEachJob : (ofEachJob[0]?.data ?? null),
    log: jobs.map((job) => titled(job, job.log)).join(''),
    logs: jobs.map((job) => titled(job, job.result.logs)).join(''),
    truncated: jobs.some(({ result }) => result.truncated),
    isDataInLog: jobs.every(({ result }) => result.exitCode !== null || result.data === null),
    errors: jobs.flatMap((job) =>
      job.result.error ? titled(job, job.result.error.message).trimEnd() : [],
    ),
  }
}

/** Whoever can push to the branch decides what an artifact holds. */
function printable(text: string): string {
  return withoutEscapes(text).split(/\r?\n/).map(visible).join('\n')
}
