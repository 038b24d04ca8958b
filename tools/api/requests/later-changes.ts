import type { Approver } from '../../define/approval.js'
import { Failure } from '../../define/failure.js'
import { readReachedCode, type ReachedCode } from '../../policy/reached-code.js'
import { changeOf, type CodeChange } from '../../review/code-changes.js'
import { changeLines, namesOf } from './review-text.js'
import { shownChanges, type Reviewed } from './review.js'

/**
 * A command reads its files only when it starts, which may be long after the first yes. So each
 * later question shows what has changed since, and a change while it is open voids its answer.
 */
export function showingLaterChanges(
  root: string,
  { review, code, redactor }: Reviewed,
  approve: Approver,
): Approver {
  let seen = code
  return async (asked) => {
    const now = readReachedCode(root, review.actionId)
    const changes = shownChanges(changesBetween(seen, now), redactor)
    const answer = await approve(
      changes.length === 0
        ? asked
        : {
            ...asked,
            details: [asked.details ?? [], changes.flatMap(changeLines)]
              .flat()
              .join('\n')
              .replace(/^\n/, ''),
            question: `${asked.question}\nIts code has CHANGED since your last yes, as shown above, in: ${namesOf(changes)}`,
          },
    )
    if (typeof answer !== 'object') return answer
    requireUnchanged(root, now)
    seen = now
    return answer
  }
}

export function requireUnchanged(root: string, seen: ReachedCode): void {
  const unseen = changesBetween(seen, readReachedCode(root, seen.actionId))
  if (unseen.length === 0) return
  const message = `${namesOf(unseen)} changed after the person had seen it, so their yes does not hold.`
  throw new Failure('STALE', message)
}

function changesBetween(before: ReachedCode, now: ReachedCode): CodeChange[] {
  const paths = [...new Set([...before.files.keys(), ...now.files.keys()])].sort()
  return paths.flatMap((path) => changeOf(path, before.files.get(path), now.files.get(path)) ?? [])
}
