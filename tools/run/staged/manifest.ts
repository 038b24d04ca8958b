// What a backup says of itself. It is written before any file moves, so a kill at any moment leaves
// enough to put all of them back.
import { readFileSync, renameSync, utimesSync, writeFileSync } from 'node:fs'
import { statOf, textIfThere } from '../../base/files.js'
import { isRecord } from '../../base/json.js'
import { headCommit } from '../../process/head-commit.js'
import type { Holder } from '../../process/lifeline.js'
import type { BackupPaths } from '../../state/backups.js'

export interface WorkTree {
  top: string
  gitFolder: string
}

export interface HiddenFile {
  path: string
  /** What stood there: the path, or a part of the way to it that was missing or no folder. */
  place: string
  /** Whether something stood at `place`, and goes to the backup. */
  wasThere: boolean
  /** Of the staged version. */
  stamp: string
}

/** It names a holder until its run has ended, or a later command has dealt with it. */
export interface Manifest extends Holder {
  /** The files whose deletion was not staged. */
  deleted: string[]
  /** The first release wrote neither this nor `head`. */
  files?: HiddenFile[]
  head?: string
}

/** Differs after a commit, and on another branch. */
export function headOf({ top, gitFolder }: WorkTree): string {
  return `${textIfThere(`${gitFolder}/HEAD`)?.trim()} ${headCommit(top)}`
}

export function writeManifest(
  { manifest }: BackupPaths,
  content: Holder & { files: HiddenFile[]; head?: string },
): void {
  const deleted = content.files.filter(({ wasThere }) => !wasThere).map(({ path }) => path)
  writeFileSync(`${manifest}.new`, JSON.stringify({ ...content, deleted } satisfies Manifest))
  renameSync(`${manifest}.new`, manifest)
}

export function readManifest({ manifest }: BackupPaths): Manifest {
  try {
    const content = JSON.parse(readFileSync(manifest, 'utf8')) as Manifest
    if (content.deleted.every(isInWorkTree) && (content.files ?? []).every(isHiddenFile)) {
      return { ...content, writtenAt: statOf(manifest)?.mtimeMs }
    }
  } catch {
    // It is missing or damaged, and the files of the backup are named all the same.
  }
  return { deleted: [] }
}

/** A run does this as it goes, so that what is edited after a kill can be told from its own work. */
export function markAlive({ manifest }: BackupPaths): void {
  try {
    utimesSync(manifest, new Date(), new Date())
  } catch {
    // More files then count as edited, which is the safe side.
  }
}

/** By the disk's clock, which also stamps the files. */
export function lastAliveAt({ manifest }: BackupPaths): number {
  const { mtimeMs = 0, ctimeMs = 0 } = statOf(manifest) ?? {}
  return Math.min(mtimeMs, ctimeMs)
}

function isHiddenFile(file: unknown): boolean {
  return (
    isRecord(file) &&
    isInWorkTree(file.path) &&
    isInWorkTree(file.place) &&
    `${file.path}/`.startsWith(`${file.place}/`)
  )
}

function isInWorkTree(path: unknown): path is string {
  return typeof path === 'string' && !/(^|\/)(\.{0,2}|\.git)(\/|$)/i.test(path)
}
