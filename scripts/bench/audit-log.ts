import { appendFileSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { appendRecord } from '../../tools/state/audit/append.js'
import { AUDIT_FILE, type AuditRecord } from '../../tools/state/audit/record.js'

const FIRST_AT = Date.parse('2026-01-01T00:00:00Z')
const RUNS_A_WRITE = 5000

/** The only run of its action, of its caller and of its conversation, and the only one that failed. */
export const OLDEST = { runId: idOf(0), actionId: 'oldest', caller: 'agent', sessionId: 'chat' }

/** Copies one real record into a run a second. Three in five are steps of a workflow. */
export function writeAuditLog(root: string, records: number): void {
  const path = join(root, AUDIT_FILE)
  const model = modelRecord(root)
  const linesOf = (run: number, parentRunId: string | null): [start: string, end: string] => {
    const ids = { runId: idOf(run), traceId: parentRunId ?? idOf(run), parentRunId }
    const own = run === 0 ? OLDEST : { actionId: `action-${run % 20}` }
    const start = { ...model, ...ids, time: timeOf(run), ...own }
    const end = { ...start, event: 'end', ok: run > 0, durationMs: (run * 7919) % 60_000 }
    return [`${JSON.stringify(start)}\n`, `${JSON.stringify(end)}\n`]
  }

  writeFileSync(path, '')
  let lines = ''
  for (let run = 0; run < records / 2; run += 5) {
    const [start, end] = linesOf(run + 1, null)
    const steps = [2, 3, 4].flatMap((step) => linesOf(run + step, idOf(run + 1)))
    lines += [...linesOf(run, null), start, ...steps, end].join('')
    if (run % RUNS_A_WRITE !== 0) continue
    appendFileSync(path, lines)
    lines = ''
  }
  appendFileSync(path, lines)
}

export function timeOf(run: number): string {
  return new Date(FIRST_AT + run * 1000).toISOString()
}

function idOf(run: number): string {
  const time = timeOf(run).slice(0, 19).replace(/[-:]/g, '').replace('T', '-')
  const scattered = Math.imul(run + 1, 0x9e3779b1) >>> 0
  return `${time}-${scattered.toString(16).padStart(8, '0')}`
}

function modelRecord(root: string): AuditRecord {
  appendRecord(root, {
    event: 'start',
    runId: '',
    traceId: '',
    parentRunId: null,
    step: null,
    sessionId: null,
    actionId: '',
    caller: 'cli',
    inputs: { ref: 'HEAD', count: 10 },
    sourceHash: 'a'.repeat(64),
    approvedBy: null,
    confined: false,
    ok: null,
    errorCode: null,
    durationMs: null,
  })
  return JSON.parse(readFileSync(join(root, AUDIT_FILE), 'utf8')) as AuditRecord
}
