// Which rows are worth reading from the log. None that fits is left out; the records then decide.
import { fitsTyped, type RunFilter } from '../filter.js'
import type { RunStatus } from '../pair.js'
import { hashOfId } from './id-hash.js'
import { RUN, type Label, type Names, type Outcome } from './segment.js'
import type { Row, Table } from './table.js'
import type { Part } from './update.js'

const OUTCOMES: Record<RunStatus, Outcome[]> = {
  succeeded: ['succeeded'],
  failed: ['failed', 'cancelled'],
  refused: ['refused'],
  running: ['unfinished'],
  'never ended': ['unfinished'],
}

/** For one part, a test of its rows by their number. Undefined if none can pass. */
type TestOf = (part: Part) => ((number: number) => boolean) | undefined

/** In the order of a listing, and only those that come after `after`. */
export function rowsMatching(table: Table, filter: RunFilter, after?: Row): Generator<Row> {
  const { actionId, caller, sessionId, statuses, since, until } = filter
  const outcomes = statuses?.flatMap((status) => OUTCOMES[status])
  const sessionHash = hashOfId(sessionId)
  const fits = (label: Label): boolean =>
    (actionId === undefined || label.actionId === actionId) &&
    (caller === undefined || label.caller === caller) &&
    (outcomes === undefined || outcomes.includes(label.outcome))

  const testOf: TestOf = ({ labels, label, session, startedAt }) => {
    const fitting = labels.map(fits)
    if (!fitting.includes(true)) return undefined
    return (number) =>
      fitting[label[number] ?? 0] === true &&
      (sessionId === undefined || session[number] === sessionHash) &&
      (since === undefined || (startedAt[number] ?? NaN) >= since) &&
      (until === undefined || (startedAt[number] ?? NaN) <= until)
  }
  return rowsPassing(table, testOf, after)
}

/** The runs that `typed` may name, in the order of a listing. */
export function rowsNamed(table: Table, typed: string): Generator<Row> {
  const needle = Buffer.from(JSON.stringify(typed).slice(1, -1))
  const parsed = new Map<Part, Names[]>()
  const namesIn = (part: Part): Names[] => {
    if (!parsed.has(part)) {
      const json = part.names()
      parsed.set(part, json.includes(needle) ? (JSON.parse(json.toString()) as Names[]) : [])
    }
    return parsed.get(part) ?? []
  }
  const isNamed = (names: Names | undefined): boolean =>
    Array.isArray(names)
      ? names[1] === typed || isNamed(names[0])
      : names !== undefined && fitsTyped(names, typed)

  return rowsPassing(table, (part) => {
    const names = namesIn(part)
    // A run's id on GitHub may be only in its end.
    const namedByEnd = table.lateEnds.filter(
      ({ start, end }) => start.part === part && isNamed(namesIn(end.part)[end.number]),
    )
    const late = new Set(namedByEnd.map(({ start }) => start.number))
    if (names.length === 0 && late.size === 0) return undefined
    return (number) => isNamed(names[number]) || late.has(number)
  })
}

function* rowsPassing({ parts, orphans }: Table, testOf: TestOf, after?: Row): Generator<Row> {
  const tests = new Map<Part, ReturnType<TestOf>>()
  const testFor: TestOf = (part) => {
    if (!tests.has(part)) tests.set(part, testOf(part))
    return tests.get(part)
  }
  const lastOrphan = orphans.findIndex(
    ({ part, number }) => part === after?.part && number === after.number,
  )

  for (const part of lastOrphan === -1 ? parts.toReversed() : []) {
    const test = after && part.from > after.part.from ? undefined : testFor(part)
    if (!test) continue
    let number = part === after?.part ? after.number : part.kind.length
    while ((number = previousRun(part, test, number)) !== -1) yield { part, number }
  }
  for (const row of orphans.slice(lastOrphan + 1)) if (testFor(row.part)?.(row.number)) yield row
}

function previousRun({ kind }: Part, test: (number: number) => boolean, before: number): number {
  let number = before - 1
  while (number >= 0 && !(kind[number] === RUN && test(number))) number--
  return number
}
