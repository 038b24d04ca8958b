import { strFromU8, unzipSync } from 'fflate'
import type { GitHub } from '../define/github.js'

const MOST_BYTES = 64 * 1024 * 1024

export interface Artifact {
  id: number
  name: string
  size_in_bytes: number
  expired: boolean
  created_at: string | null
  workflow_run?: { id?: number; repository_id?: number; head_repository_id?: number } | null
}

export function artifactsOfRun(
  { octokit, owner, repo }: GitHub,
  runId: number,
): Promise<Artifact[]> {
  const where = { owner, repo, run_id: runId, per_page: 100 }
  return octokit.paginate(octokit.rest.actions.listWorkflowRunArtifacts, where)
}

/** Newest first, a page at a time. */
export async function* artifactsOfRepository({
  octokit,
  owner,
  repo,
}: GitHub): AsyncGenerator<Artifact[]> {
  const where = { owner, repo, per_page: 100 }
  for await (const { data } of octokit.paginate.iterator(
    octokit.rest.actions.listArtifactsForRepo,
    where,
  )) {
    yield data
  }
}

/** Anyone can open a pull request from a fork, and upload what they like from it. */
export function isFromFork({ workflow_run: run }: Artifact): boolean {
  return run?.head_repository_id !== run?.repository_id
}

/** The text of those of these files that it holds. Nothing is written to disk. */
export async function downloadFiles(
  { octokit, owner, repo }: GitHub,
  artifact: Artifact,
  names: readonly string[],
): Promise<Record<string, string>> {
  const tooLarge = new Error('it is larger than 64 MB')
  if (artifact.size_in_bytes > MOST_BYTES) throw tooLarge
  const { data } = await octokit.rest.actions.downloadArtifact({
    owner,
    repo,
    artifact_id: artifact.id,
    archive_format: 'zip',
  })
  let room = MOST_BYTES
  const files = unzipSync(new Uint8Array(data as ArrayBuffer), {
    filter({ name, originalSize }) {
      if (!names.includes(name)) return false
      if ((room -= originalSize) < 0) throw tooLarge
      return true
    },
  })
  return Object.fromEntries(Object.entries(files).map(([name, bytes]) => [name, strFromU8(bytes)]))
}
