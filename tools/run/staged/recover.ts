// Puts back the unstaged work that a killed run left hidden, or names it where that is unsafe.
import { basename, join } from 'node:path'
import { messageOf } from '../../base/errors.js'
import { someOf } from '../../base/text.js'
import { awaitEndOfMarked } from '../../process/relatives.js'
import { discardBackup, openBackups, type BackupPaths } from '../../state/backups.js'
import { howToRecover } from './backup.js'
import { ABSENT, filesIn, firstNonFolder, stampOf, statsOf } from './files.js'
import { describeBackup } from './first-release-backup.js'
import {
  headOf,
  lastAliveAt,
  readManifest,
  writeManifest,
  type HiddenFile,
  type WorkTree,
} from './manifest.js'
import { isHidden, putBack } from './put-back.js'
import { lifeOfStaging, lockStaging, markOfStaging, notePutBack } from './staging-lock.js'

const KILLED = 'an earlier run ended while it had your unstaged changes hidden.'

export interface Report {
  text: string
  /** Whether some of the work is still in the backup. */
  needsPerson: boolean
}

/** For any command. While a staging goes on it does nothing: that one has looked already. */
export async function recover(workTree: WorkTree): Promise<Report[]> {
  const left = leftBackups(workTree)
  if (left.length === 0) return []
  let release
  try {
    release = await lockStaging(workTree)
  } catch (error) {
    return left.map((paths) => warning(workTree, paths, messageOf(error)))
  }
  try {
    return release ? await recoverUnderLock(workTree) : []
  } finally {
    release?.()
  }
}

export async function recoverUnderLock(workTree: WorkTree): Promise<Report[]> {
  const reports = []
  for (const paths of leftBackups(workTree)) {
    try {
      reports.push(...(await recoverOne(workTree, paths)))
    } catch (error) {
      reports.push(warning(workTree, paths, `They could not be put back: ${messageOf(error)}`))
    }
  }
  return reports
}

function leftBackups(workTree: WorkTree): BackupPaths[] {
  return openBackups(workTree.gitFolder).filter(
    (paths) => lifeOfStaging(workTree, readManifest(paths)) !== 'alive',
  )
}

async function recoverOne(workTree: WorkTree, paths: BackupPaths): Promise<Report[]> {
  const { top } = workTree
  const manifest = readManifest(paths)
  if (lifeOfStaging(workTree, manifest) === 'unknown') {
    return [warning(workTree, paths, 'Or it still runs, where it cannot be seen from here.')]
  }
  // The steps of the killed run are being stopped, and may write until then.
  if (manifest.lifeline) await awaitEndOfMarked(markOfStaging(basename(paths.folder)))
  const { files = [], head } = manifest.files
    ? manifest
    : await describeBackup(workTree, paths, manifest)
  const hidden = files.filter((file) => isHidden(paths, file) && !isBackByHand(top, paths, file))

  const isSameHead = head === headOf(workTree)
  const endedAt = manifest.lifeline ? lastAliveAt(paths) : 0
  const hiddenPaths = new Set(hidden.map(({ path }) => path))
  const unsafePlaces = new Set(
    hidden
      .filter((file) => !isSameHead || isEdited(top, file, endedAt, hiddenPaths))
      .map(({ place }) => place),
  )
  const safe = hidden.filter(({ place }) => !unsafePlaces.has(place))
  const unsafe = hidden.filter(({ place }) => unsafePlaces.has(place))

  const reports: Report[] = []
  if (safe.length > 0) {
    const replaced = putBack(top, paths, safe)
    notePutBack(workTree)
    const lines = [`${KILLED} They are back in ${namesOf(safe)}.`]
    if (replaced.length > 0) {
      lines.push(`What that run had made of ${someOf(replaced)} is in ${paths.replaced}`)
    }
    reports.push({ text: lines.join('\n'), needsPerson: false })
  }
  if (unsafe.length === 0) {
    discardBackup(paths)
    return reports
  }
  writeManifest(paths, { files: unsafe, head })
  const since = isSameHead
    ? 'there have been edits'
    : 'there has been a commit or a change of branch'
  const reason = `Those to ${namesOf(unsafe)} were not put back, as ${since} since.`
  return [...reports, warning(workTree, paths, reason)]
}

function isBackByHand(top: string, paths: BackupPaths, file: HiddenFile): boolean {
  if (!file.wasThere) return stampOf(join(top, file.path)) === ABSENT
  const own = join(paths.unstaged, file.place)
  return filesIn(own).every(
    (path) => stampOf(join(own, path)) === stampOf(join(top, file.place, path)),
  )
}

/** What changed before `endedAt` is the work of the run's own steps. */
function isEdited(
  top: string,
  { path, place, stamp, wasThere }: HiddenFile,
  endedAt: number,
  hiddenPaths: ReadonlySet<string>,
): boolean {
  const reached = firstNonFolder(top, path)
  if (reached !== path && statsOf(join(top, reached))) return true
  const inTheWay = wasThere ? filesIn(join(top, place)) : []
  if (inTheWay.some((below) => !hiddenPaths.has(join(place, below)))) return true
  const stats = statsOf(join(top, path))
  return stats !== undefined && stats.ctimeMs >= endedAt && stampOf(join(top, path)) !== stamp
}

function namesOf(files: readonly HiddenFile[]): string {
  return someOf(files.map(({ path }) => path))
}

function warning({ top }: WorkTree, paths: BackupPaths, reason: string): Report {
  const lines = [`warning: ${KILLED} ${reason}`, ...howToRecover(paths, top)]
  return { text: lines.join('\n'), needsPerson: true }
}
