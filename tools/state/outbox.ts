// The posts that a webhook did not take, each in a file of its own until it does.
import { readdirSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { statOf, textIfThere } from '../base/files.js'
import { isRecord } from '../base/json.js'
import type { Caller } from '../define/caller.js'
import type { Notification } from '../define/config.js'
import type { ResultError } from '../define/result.js'
import { randomHex } from '../process/random.js'
import type { AuditRecord } from './audit/record.js'
import { writeStateFile } from './files.js'
import { stateFolder, statePath } from './folder.js'

/** For each variable that holds a URL. */
export const MOST_KEPT_POSTS = 100

const FOLDER = 'outbox'
const FILE_NAME = /^\d+-[\da-f]+\.json$/

/** What a post says, before it is put into a format. All of it is redacted, and it holds no URL. */
export interface Post {
  v: 1
  /** ISO 8601, in UTC. */
  time: string
  format: NonNullable<Notification['format']>
  occasion: Exclude<Notification['on'], 'always' | readonly unknown[] | undefined>
  actionId: string
  runId: string
  traceId: string
  caller: Caller
  durationMs: number
  exitCode: number | null
  error: ResultError | null
  /** Only for a target with `details`. */
  details?: {
    record: AuditRecord
    /** The one at the start, as a run may make one. */
    commit: string | null
    /** Of the runs above and below one that has no approver of its own. */
    approvals?: Approval[]
  }
}

export interface Approval {
  actionId: string
  approvedBy: string
}

export interface KeptPost {
  post: Post
  remove(): void
}

/** Gives how many older posts had to make room. Throws if the state cannot be written. */
export function keepPost(root: string, urlSecret: string, post: Post): number {
  const path = join(stateFolder(root, join(FOLDER, urlSecret)), `${Date.now()}-${randomHex(4)}`)
  writeStateFile(`${path}.part`, `${JSON.stringify(post)}\n`)
  renameSync(`${path}.part`, `${path}.json`)
  const surplus = keptFiles(root, urlSecret).slice(0, -MOST_KEPT_POSTS)
  for (const file of surplus) rmSync(file, { force: true })
  return surplus.length
}

export function hasKeptPosts(root: string, urlSecret: string): boolean {
  return keptFiles(root, urlSecret).length > 0
}

/** Oldest first. A file that is damaged, or from a newer ops, is passed over. */
export function keptPosts(root: string, urlSecret: string): KeptPost[] {
  return keptFiles(root, urlSecret).flatMap((file) => {
    const post = readPost(file)
    return post ? { post, remove: () => rmSync(file, { force: true }) } : []
  })
}

function keptFiles(root: string, urlSecret: string): string[] {
  const folder = join(statePath(root), FOLDER, urlSecret)
  const names = statOf(folder)?.isDirectory() ? readdirSync(folder) : []
  return names
    .filter((name) => FILE_NAME.test(name))
    .sort()
    .map((name) => join(folder, name))
}

function readPost(file: string): Post | undefined {
  try {
    const post: unknown = JSON.parse(textIfThere(file) ?? '')
    return isRecord(post) && post.v === 1 ? (post as unknown as Post) : undefined
  } catch {
    return undefined
  }
}
