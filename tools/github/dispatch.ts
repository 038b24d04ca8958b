import { setTimeout as sleep } from 'node:timers/promises'
import { messageOf } from '../base/errors.js'
import { whyNotSent } from '../base/proxy.js'
import { Failure } from '../define/failure.js'
import type { GitHub } from '../define/github.js'
import { statusOf } from './status.js'

const FIRST_PAUSE_MS = 500
const LONGEST_PAUSE_MS = 5000
const LONGEST_DISPATCH_MS = 5 * 60_000
/** These looks take about a minute in all. */
const MOST_LOOKS_FOR_A_NEW_RUN = 15

export interface Dispatch {
  /** The name of the workflow's file. */
  workflow: string
  ref: string
  inputs: Record<string, string>
  /** One of `inputs`, which the workflow puts into the name of the run. */
  marker?: string
}

export interface RemoteRun {
  id: number
  url: string
}

/** Starts a run of the workflow and returns it, never a run that someone else started. */
export async function dispatch(github: GitHub, wanted: Dispatch): Promise<RemoteRun> {
  const { octokit, owner, repo } = github
  const { workflow, ref, inputs } = wanted
  const send = (more: object): ReturnType<typeof octokit.rest.actions.createWorkflowDispatch> =>
    octokit.rest.actions.createWorkflowDispatch({
      owner,
      repo,
      workflow_id: workflow,
      ref,
      inputs,
      ...more,
    })
  const answer = await send({ return_run_details: true })
    .catch((error: unknown) => {
      // Enterprise Server before 3.21 refuses that key, and then has started nothing.
      if (statusOf(error) === 422 && messageOf(error).includes('return_run_details')) {
        return send({})
      }
      throw error
    })
    .catch((error: unknown) => {
      const unsent = whyNotSent(error)
      const why = unsent
        ? `GitHub was not reached, since ${unsent}.\nNo run has started.`
        : `${messageOf(error)}\n${adviceFor(error, ref)}`
      throw new Failure('UNAVAILABLE', `Could not dispatch ${workflow} on ${ref}: ${why}`)
    })
  const details = answer.data as { workflow_run_id?: number; html_url: string } | undefined
  if (details?.workflow_run_id) return { id: details.workflow_run_id, url: details.html_url }
  // The time comes from GitHub's answer, since this machine's clock may be wrong.
  const answeredAt = Date.parse(answer.headers.date ?? '') || Date.now()
  return findByMarker(github, wanted, new Date(answeredAt - LONGEST_DISPATCH_MS))
}

/** Gives the run's conclusion, once it has one. */
export async function follow(
  { octokit, owner, repo }: GitHub,
  run: RemoteRun,
  onStatus: (status: string) => void,
): Promise<string> {
  let last: string | undefined
  for (let look = 0; ; look++) {
    const answer = await octokit.rest.actions
      .getWorkflowRun({ owner, repo, run_id: run.id })
      .catch((error: unknown) => {
        // A run that has just been created may not be readable yet.
        if (statusOf(error) !== 404 || last || look >= MOST_LOOKS_FOR_A_NEW_RUN) throw error
      })
    const { status, conclusion } = answer?.data ?? {}
    if (status === 'completed') return conclusion ?? 'failure'
    if (status && status !== last) onStatus((last = status))
    await pause(look)
  }
}

/** Finds the run by the marker in its name, since the newest run could be someone else's. */
async function findByMarker(
  { octokit, owner, repo }: GitHub,
  { workflow, marker }: Dispatch,
  since: Date,
): Promise<RemoteRun> {
  for (let look = 0; marker && look < MOST_LOOKS_FOR_A_NEW_RUN; look++) {
    await pause(look)
    const runs = await octokit.paginate(octokit.rest.actions.listWorkflowRuns, {
      owner,
      repo,
      workflow_id: workflow,
      event: 'workflow_dispatch',
      created: `>=${since.toISOString().replace(/\.\d+Z$/, 'Z')}`,
      per_page: 100,
    })
    const run = runs.find(({ display_title }) => display_title?.includes(marker))
    if (run) return { id: run.id, url: run.html_url }
  }
  throw new Error('GitHub took the dispatch, but did not say which run it started')
}

function adviceFor(error: unknown, ref: string): string {
  const status = statusOf(error) ?? 500
  if (status >= 500) return 'A run may have started all the same. Look before you try again.'
  if (status === 404 || status === 422) {
    return `Run ".ops/ops gen", and push the workflow to the default branch and to ${ref}.`
  }
  if (status === 429 || /rate limit/i.test(messageOf(error))) return 'Try again later.'
  return 'The token needs write access to Actions in this repository.'
}

function pause(look: number): Promise<void> {
  return sleep(Math.min(FIRST_PAUSE_MS * 2 ** look, LONGEST_PAUSE_MS))
}
