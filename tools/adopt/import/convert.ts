// Gives each entry its id and its script, or the reason why it gets none.
import { COMMAND_WORDS, ID_PATTERN } from '../../catalog/names.js'
import { LAUNCHER } from '../../catalog/paths.js'
import { dependenciesOf, inDependencyOrder, type Linked } from './dependencies.js'
import { Skip, type Draft, type Entry } from './entry.js'
import type { Ids } from './ids.js'
import { idFromLabel } from './names.js'
import { originComment, signatureComments } from './origin.js'
import type { SourceEntries } from './read-source.js'
import { toScripts, type Claim, type Converted } from './to-scripts.js'
import { FEWEST_SHARING, sharedDraft } from './workspace.js'

export type Outcome = Converted | { skipped: string; linked?: Linked }

/** One script for all the members of a workspace that have a new script of the same name. */
export function convertShared(
  root: string,
  sources: SourceEntries[],
  ids: Ids,
): Map<Entry, Outcome> {
  const byName = new Map<string, { entry: Entry; draft: Draft; origin: string }[]>()
  for (const { path, entries } of sources) {
    for (const entry of entries) {
      const origin = originComment(path, entry.name)
      if (!('draft' in entry) || !entry.draft.member || ids.importedAs(origin)) continue
      byName.set(entry.name, [
        ...(byName.get(entry.name) ?? []),
        { entry, draft: entry.draft, origin },
      ])
    }
  }
  const outcomes = new Map<Entry, Outcome>()
  for (const [name, members] of byName) {
    if (members.length < FEWEST_SHARING) continue
    const draft = sharedDraft(
      root,
      name,
      members.map((each) => each.draft),
    )
    const origin = members.map((each) => each.origin).join('\n')
    const claim: Claim = (id) => ({ id: ids.claim(id), origin })
    const outcome = orSkipped(() => toScripts(draft, idFromLabel(`workspace ${name}`), [], claim))
    for (const { entry } of members) outcomes.set(entry, outcome)
  }
  return outcomes
}

function orSkipped(convert: () => Outcome): Outcome {
  try {
    return convert()
  } catch (error) {
    if (!(error instanceof Skip)) throw error
    return { skipped: error.message }
  }
}

export function wantedIdOf(entry: Entry): string {
  return idFromLabel(entry.idFrom ?? entry.name)
}

export function convertAll(
  source: string,
  entries: Entry[],
  ids: Ids,
  wantedIds: Set<string>,
): Map<Entry, Outcome> {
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
      `It depends on "${name}", which ${other ? 'is skipped' : 'the file does not have'}. Mend that first.`,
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
    outcomes.set(
      entry,
      orSkipped(() => convert(entry, link, originOf, ids, wantedIds)),
    )
  }
  return outcomes
}

function convert(
  entry: Entry,
  link: (name: string) => Linked,
  originOf: (part?: string) => string,
  ids: Ids,
  wantedIds: Set<string>,
): Outcome {
  if ('skipped' in entry) return entry
  const { otherId } = entry.draft
  const wanted = wantedIdOf(entry)
  const earlier = ids.importedAs(originOf())
  if (!earlier) ids.refuseHandWritten(wanted)

  const kept: string[] = []
  const claim: Claim = (id, part) => {
    const origin = originOf(part)
    const existing = ids.importedAs(origin)
    if (existing) kept.push(existing)
    const lines = [origin, ...(part ? [] : signatureComments(entry.draft))]
    const free = otherId && !part && ids.isTaken(id) ? otherId : id
    return { id: existing ?? ids.claim(free), origin: lines.join('\n') }
  }
  const draft = earlier ? entry.draft : withFreeAliases(entry.draft, ids, wantedIds)
  const converted = toScripts(draft, wanted, dependenciesOf(entry).map(link), claim)
  const { linked, scripts, notes } = converted
  if (earlier) return { skipped: `It is imported already, as ${earlier}.`, linked }
  for (const id of kept) scripts.delete(id)
  if (linked.id !== wanted) notes.unshift(`The id ${wanted} is taken, so it is ${linked.id}.`)
  if (COMMAND_WORDS.includes(linked.id)) {
    notes.push(`"ops ${linked.id}" is a command, so type "${LAUNCHER} run ${linked.id}".`)
  }
  return converted
}

function withFreeAliases(draft: Draft, ids: Ids, wantedIds: Set<string>): Draft {
  const notes = [...draft.notes]
  const aliases = (draft.definition.aliases ?? []).flatMap((alias) => {
    const isTaken = ids.isTaken(alias) || wantedIds.has(alias) || COMMAND_WORDS.includes(alias)
    if (ID_PATTERN.test(alias) && !isTaken) return ids.claim(alias)
    notes.push(`Its alias "${alias}" is ${isTaken ? 'taken' : 'no legal id'}, and is left out.`)
    return []
  })
  const definition = { ...draft.definition, aliases: aliases.length > 0 ? aliases : undefined }
  return { ...draft, definition, notes }
}
