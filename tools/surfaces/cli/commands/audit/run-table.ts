import { shownFileOf, type AuditRecord, type RecordedRun } from '../../../../api/history.js'
import { duration } from '../../output.js'
import { cell, columns, localTime, table } from '../../table.js'

const HEADINGS = ['STARTED', 'RUN', 'ACTION', 'CALLER', 'STATUS', 'TOOK', 'INPUTS']
const DETAIL_LENGTH = 2000

/** One run, as text and as what `--json` prints. */
export interface ShownRun {
  text: string
  records: Iterable<AuditRecord>
}

export function runTable(runs: RecordedRun[]): string {
  return table(
    HEADINGS,
    runs.flatMap((run) => treeRows(run, '', '')),
  )
}

/** What the table has no room for. `first` is the call that made its request, if it has one. */
export function runDetails(run: RecordedRun, first = run): string {
  const details = {
    user: run.user,
    'started by': run.actor ?? null,
    agent: run.agentClient ?? null,
    request: run.requestId ?? null,
    'asked by user': first === run ? null : first.user,
    environment: run.environment ?? null,
    'approved by': run.approvedBy,
    shown: run.requestId && run.shownHash ? shownFileOf(run.requestId) : null,
    'shown hash': run.shownHash ?? null,
    'denied by': run.deniedBy ?? null,
    reason: run.reason ?? null,
    'stopped by': run.stoppedBy ?? null,
    'tried to stop': run.stopOf ?? null,
    'restart of': run.restartOf ?? null,
    'on GitHub': run.remote ? (run.remote.url ?? 'no run is known') : null,
    confined: run.confined ? 'yes' : 'no',
    commit: run.commit,
    'source hash': run.sourceHash,
    parent: run.parentRunId,
    trace: run.traceId,
    session: run.sessionId,
    inputs: run.inputs,
  }
  const answers = (run.answers ?? []).flatMap(({ question, approvedBy, detailsHash }) => [
    [
      'asked',
      `${question} ${approvedBy ? `Approved by ${approvedBy}.` : 'Not approved.'}`,
    ] as const,
    ['details hash', detailsHash] as const,
  ])
  const given = [...Object.entries(details), ...answers].filter(([, value]) => value !== null)
  return columns(given.map(([name, value]) => [name, cell(value, DETAIL_LENGTH)]))
}

function treeRows(run: RecordedRun, branch: string, indent: string): string[][] {
  const step = run.step && run.step !== run.actionId ? `${cell(run.step)}: ` : ''
  const where = run.environment === undefined ? '' : ` in ${cell(run.environment)}`
  const inputs = cell(run.inputs)
  const row = [
    localTime(run.startedAt),
    cell(run.runId),
    `${branch}${step}${cell(run.actionId)}${where}${run.remote ? ' (remote)' : ''}${run.stopOf ? ' (stop)' : ''}${run.restartOf ? ' (restart)' : ''}`,
    cell(run.caller),
    run.errorCode && run.errorCode !== 'FAILED'
      ? `${run.status} ${cell(run.errorCode)}`
      : run.status,
    duration(run.durationMs),
    inputs === '{}' ? '-' : inputs,
  ]
  const below = run.children.flatMap((child, index) =>
    index === run.children.length - 1
      ? treeRows(child, `${indent}└─ `, `${indent}   `)
      : treeRows(child, `${indent}├─ `, `${indent}│  `),
  )
  return [row, ...below]
}
