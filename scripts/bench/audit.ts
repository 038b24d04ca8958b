import { appendFileSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { appendRecord } from '../../tools/state/audit/append.js'
import { AUDIT_FILE, type AuditRecord } from '../../tools/state/audit/record.js'
import { command, compare, type Suite } from './measure.js'
import { OPS, scratch, script } from './scratch.js'

const RUNS_A_WRITE = 5000

export const audit: Suite = async function* () {
  const [large, small] = [withRecords(1_000_000), withRecords(100)]
  const cases = [
    { words: ['audit'], target: 2 },
    { words: ['audit', '--action', 'absent'], rounds: 3 },
    { words: ['audit', '--json'], rounds: 3 },
    { words: ['audit', 'stats'], rounds: 3 },
  ]
  for (const { words, ...rest } of cases) {
    yield await compare({
      work: `ops ${words.join(' ')}, a million records`,
      ours: command(large, [...OPS, ...words]),
      against: ['a hundred', command(small, [...OPS, ...words])],
      ...rest,
    })
  }
}

/** Copies one real record into a run a second, up to now. Three in five are steps of a workflow. */
function withRecords(count: number): string {
  const root = scratch({ '.ops/action-0.ts': script("command: 'true'") })
  const path = join(root, AUDIT_FILE)
  const model = modelRecord(root)
  const runs = count / 2
  const firstAt = Date.now() - runs * 1000
  const timeOf = (run: number): string => new Date(firstAt + run * 1000).toISOString()
  const idOf = (run: number): string => {
    const time = timeOf(run).slice(0, 19).replace(/[-:]/g, '').replace('T', '-')
    return `${time}-${run.toString(16).padStart(8, '0')}`
  }

  writeFileSync(path, '')
  let lines = ''
  for (let run = 0; run < runs; run++) {
    const parentRunId = run % 5 < 2 ? null : idOf(run - (run % 5) + 1)
    const ids = { runId: idOf(run), traceId: parentRunId ?? idOf(run), parentRunId }
    const start = { ...model, ...ids, time: timeOf(run), actionId: `action-${run % 20}` }
    const end = { ...start, event: 'end', ok: true, durationMs: run % 900 }
    lines += `${JSON.stringify(start)}\n${JSON.stringify(end)}\n`
    if (run % RUNS_A_WRITE !== 0) continue
    appendFileSync(path, lines)
    lines = ''
  }
  appendFileSync(path, lines)
  return root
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
