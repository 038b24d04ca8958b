import { OPS_FOLDER } from '../../catalog/paths.js'
import { Failure } from '../../define/failure.js'
import { LIMITS } from '../../define/limits.js'
import type { Write } from '../../generate/plan.js'
import { newFile } from '../templates.js'
import { dependenciesOf, inDependencyOrder, type Linked } from './dependencies.js'
import { Skip, type Entry, type Part } from './entry.js'
import { Ids } from './ids.js'
import { idFromLabel } from './names.js'
import type { SourceEntries } from './read-source.js'
import { originComment } from './script-text.js'
import { toScripts, type Claim, type Converted } from './to-scripts.js'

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

type Outcome = Converted | { skipped: string; linked?: Linked }

/** What an import would write and say. Writes nothing. */
export function planImport(
  root: string,
  sources: SourceEntries[],
): { report: Report; writes: Write[] } {
  const ids = new Ids(root)
  const report: Report = { imported: [], changed: [], skipped: [] }
  const writes: Write[] = []
  for (const { path: source, entries } of sources) {
    requireRoom(entries.length)
    const outcomes = convertAll(source, entries, ids)
    for (const entry of entries) {
      const { name, implied } = entry
      const outcome = outcomes.get(entry) ?? { skipped: 'Its dependencies lead in a circle.' }
      if (!implied) {
        for (const part of entry.parts ?? [{ name }]) list(report, source, part, outcome)
      }
      if ('skipped' in outcome) continue
      const { id } = outcome.linked
      const notes = implied ? ['It is added because a task depends on it.'] : outcome.notes
      for (const reason of notes) report.changed.push({ source, name, id, reason })
      for (const [each, text] of outcome.scripts) writes.push(newFile(fileOf(each), text))
    }
  }
  requireRoom(ids.scriptCount + writes.length)
  return { report, writes }
}

function list(report: Report, source: string, { name, skipped }: Part, outcome: Outcome): void {
  const own = skipped ? { skipped } : outcome
  if ('skipped' in own) report.skipped.push({ source, name, reason: own.skipped })
  else report.imported.push({ source, name, id: own.linked.id, file: fileOf(own.linked.id) })
}

function convertAll(source: string, entries: Entry[], ids: Ids): Map<Entry, Outcome> {
  const byName = new Map<string, Entry>()
  const counts = new Map<string, number>()
  const ordinals = new Map<Entry, number>()
  for (const entry of entries) {
    if (!byName.has(entry.name)) byName.set(entry.name, entry)
    ordinals.set(entry, (counts.get(entry.name) ?? 0) + 1)
    counts.set(entry.name, ordinals.get(entry) ?? 1)
  }

  const outcomes = new Map<Entry, Outcome>()
  const link = (name: string): Linked => {
    const other = byName.get(name)
    const linked = other && outcomes.get(other)?.linked
    if (linked) return linked
    throw new Skip(
      `It depends on "${name}", which ${other ? 'is skipped' : 'the file does not have'}.`,
    )
  }
  for (const entry of inDependencyOrder(entries, byName)) {
    const ordinal = ordinals.get(entry) ?? 1
    const originOf = (part?: string): string =>
      originComment(
        source,
        entry.name,
        [ordinal > 1 && `number ${ordinal}`, part].filter(Boolean).join(', '),
      )
    try {
      outcomes.set(entry, convert(entry, link, originOf, ids))
    } catch (error) {
      if (!(error instanceof Skip)) throw error
      outcomes.set(entry, { skipped: error.message })
    }
  }
  return outcomes
}

function convert(
  entry: Entry,
  link: (name: string) => Linked,
  originOf: (part?: string) => string,
  ids: Ids,
): Outcome {
  if ('skipped' in entry) return entry
  const wanted = idFromLabel(entry.idFrom ?? entry.name)
  const earlier = ids.importedAs(originOf())
  if (!earlier) ids.refuseHandWritten(wanted)

  const kept: string[] = []
  const claim: Claim = (id, part) => {
    const origin = originOf(part)
    const existing = ids.importedAs(origin)
    if (existing) kept.push(existing)
    return { id: existing ?? ids.claim(id), origin }
  }
  const converted = toScripts(entry.draft, wanted, dependenciesOf(entry).map(link), claim)
  const { linked, scripts, notes } = converted
  if (earlier) return { skipped: `It is imported already, as ${earlier}.`, linked }
  for (const id of kept) scripts.delete(id)
  if (linked.id !== wanted) notes.unshift(`The id ${wanted} is taken, so it is ${linked.id}.`)
  return converted
}

function requireRoom(scripts: number): void {
  if (scripts <= LIMITS.scripts) return
  const message = 'That would make more than 10,000 scripts, the limit. Import a part of the file.'
  throw new Failure('LIMIT_EXCEEDED', message)
}

function fileOf(id: string): string {
  return `${OPS_FOLDER}/${id}.ts`
}
