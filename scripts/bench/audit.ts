import { appendFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { AUDIT_FILE, AUDIT_INDEX } from '../../tools/state/audit/record.js'
import { statePath } from '../../tools/state/folder.js'
import { OLDEST, timeOf, writeAuditLog } from './audit-log.js'
import { command, compare, type Suite } from './measure.js'
import { OPS, scratch, script } from './scratch.js'

const INDEXED = [
  ['--action', 'action-3'],
  ['--action', 'absent'],
  ['--action', OLDEST.actionId, '--json'],
  ['--failed'],
  ['--caller', OLDEST.caller],
  ['--unfinished'],
  ['--since', timeOf(10), '--until', timeOf(40)],
  [OLDEST.runId],
  [OLDEST.runId.slice(-8, -1)],
  ['stats'],
]

export const audit: Suite = async function* () {
  const [large, small] = [withRecords(1_000_000), withRecords(100)]
  const cases = [
    { words: [], target: 2 },
    ...INDEXED.map((words) => ({ words, target: 3, rounds: 7 })),
    { words: ['--json'], rounds: 1 },
    { words: ['stats'], note: ', with no index yet', prepare: removeIndex, rounds: 1 },
  ]
  for (const { words, note, prepare, ...rest } of cases.map((one) => ({
    note: '',
    prepare: grow,
    ...one,
  }))) {
    const timed = (root: string): (() => number) =>
      command(root, [...OPS, 'audit', ...words], { prepare: () => prepare(root) })
    yield await compare({
      work: `${['ops audit', ...words].join(' ')}, a million records${note}`,
      ours: timed(large),
      against: ['a hundred', timed(small)],
      ...rest,
    })
  }
}

function withRecords(count: number): string {
  const root = scratch({ '.ops/action-0.ts': script("command: 'true'") })
  writeAuditLog(root, count)
  return root
}

/** A log in use has grown since it was last read, which costs its reader some checks. */
function grow(root: string): void {
  appendFileSync(join(root, AUDIT_FILE), '\n')
}

function removeIndex(root: string): void {
  rmSync(join(statePath(root), AUDIT_INDEX), { recursive: true, force: true })
}
