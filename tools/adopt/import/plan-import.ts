import { OPS_FOLDER } from '../../catalog/paths.js'
import { Failure } from '../../define/failure.js'
import { LIMITS } from '../../define/limits.js'
import type { Write } from '../../generate/plan.js'
import { newFile } from '../templates.js'
import { convertAll, convertShared, wantedIdOf, type Outcome } from './convert.js'
import { findDrift, missingSources, partsOf } from './drift.js'
import type { Part } from './entry.js'
import { Ids } from './ids.js'
import type { SourceEntries } from './read-source.js'

interface About {
  /** The imported file. */
  source: string
  /** What the entry is called there. */
  name: string
}

/** Each entry of a source is in exactly one of `imported` and `skipped`. */
export interface Report {
  imported: (About & { id: string; file: string })[]
  changed: (About & { id: string; reason: string })[]
  skipped: (About & { reason: string })[]
}

/** What an import would write and say. Writes nothing. */
export function planImport(
  root: string,
  sources: SourceEntries[],
): { report: Report; writes: Write[] } {
  const ids = new Ids(root)
  const report: Report = { imported: [], changed: [], skipped: [] }
  const texts = new Map<string, string>()
  for (const { entries } of sources) requireRoom(entries.length)
  const shared = convertShared(root, sources, ids)
  const wantedIds = new Set(sources.flatMap(({ entries }) => entries.map(wantedIdOf)))
  for (const { path: source, entries } of sources) {
    const outcomes = convertAll(
      source,
      entries.filter((entry) => !shared.has(entry)),
      ids,
      wantedIds,
    )
    for (const entry of entries) {
      const { name, implied } = entry
      const outcome = shared.get(entry) ??
        outcomes.get(entry) ?? { skipped: 'Its dependencies lead in a circle. Remove one.' }
      if (!implied) {
        for (const part of partsOf(ids, source, entry)) list(report, source, part, outcome)
      }
      if ('skipped' in outcome) continue
      const { id } = outcome.linked
      const notes = implied ? ['It is added because a task depends on it.'] : outcome.notes
      for (const reason of notes) report.changed.push({ source, name, id, reason })
      for (const [each, text] of outcome.scripts) texts.set(each, text)
    }
  }
  for (const source of [...sources, ...missingSources(root, ids)]) {
    for (const { problem, fix, ...about } of findDrift(ids, source)) {
      report.changed.push({ ...about, reason: `It ${problem}. ${fix}` })
    }
  }
  requireRoom(ids.scriptCount + texts.size)
  return { report, writes: [...texts].map(([id, text]) => newFile(fileOf(id), text)) }
}

function list(report: Report, source: string, { name, skipped }: Part, outcome: Outcome): void {
  const own = skipped ? { skipped } : outcome
  if ('skipped' in own) report.skipped.push({ source, name, reason: own.skipped })
  else report.imported.push({ source, name, id: own.linked.id, file: fileOf(own.linked.id) })
}

function requireRoom(scripts: number): void {
  if (scripts <= LIMITS.scripts) return
  const message = 'That would make more than 10,000 scripts, the limit. Import a part of the file.'
  throw new Failure('LIMIT_EXCEEDED', message)
}

function fileOf(id: string): string {
  return `${OPS_FOLDER}/${id}.ts`
}
