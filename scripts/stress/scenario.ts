import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { hash } from 'node:crypto'
import { mkdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import type { AuditRecord } from '../../tools/state/audit/record.js'
import { INSTALLED, OPS, scratch } from '../bench/scratch.js'
import { mustRun, STRESS_ENV } from './started.js'

/** Throws for a fault. Otherwise it says what it has put ops through. */
export type Scenario = (options: { rounds: number; random: () => number }) => Promise<string>

export interface Repository {
  root: string
  git: (...args: string[]) => string
}

/** From 0 to 1. The seed decides the waits, though not how far a process has got by then. */
export function seededRandom(seed: number): () => number {
  let drawn = 0
  return () => hash('sha256', `${seed} ${drawn++}`, 'buffer').readUInt32BE() / 2 ** 32
}

/** With ops installed and generated, and everything committed. */
export async function repositoryOf(files: Record<string, string>): Promise<Repository> {
  const root = scratch({ '.gitignore': 'node_modules\n', ...files })
  mkdirSync(join(root, 'node_modules'))
  symlinkSync(INSTALLED, join(root, 'node_modules/ops-as-code'))
  const git = (...args: string[]): string =>
    execFileSync('git', args, { cwd: root, env: STRESS_ENV, encoding: 'utf8', stdio: 'pipe' })
  git('init', '--quiet')
  await mustRun(root, [...OPS, 'gen'])
  git('add', '.')
  git('commit', '--quiet', '--message=start')
  return { root, git }
}

/** The records, once every view of the log has worked and no run has ended without a start. */
export async function readAudit(root: string): Promise<AuditRecord[]> {
  await mustRun(root, [...OPS, 'audit', 'stats'])
  assert.doesNotMatch(await mustRun(root, [...OPS, 'audit', '--limit=9999']), /\brunning\b/)
  const records = JSON.parse(await mustRun(root, [...OPS, 'audit', '--json'])) as AuditRecord[]
  const started = new Set(records.filter(({ event }) => event === 'start').map((run) => run.runId))
  const unexplained = records.filter(({ event, runId }) => event === 'end' && !started.has(runId))
  assert.deepEqual(unexplained, [])
  return records
}
