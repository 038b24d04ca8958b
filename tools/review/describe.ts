import { diffWordsWithSpace } from 'diff'
import { escapeUnits, visible } from '../base/visible.js'
import type { ActionChange, FieldChange, Report } from './report.js'

const PROSE = /(^|\.)(description|instructions|notes)$/
const MOST_WORD_EDITS = 1000

/** How one format writes each kind of text. What it is given is already visible. */
export interface Style {
  literal: (text: string) => string
  removed: (text: string) => string
  added: (text: string) => string
  mark: (name: string) => string
}

export interface Section {
  title: string
  lines: string[]
}

export function describeTotals(report: Report, style: Style): string {
  const { base, actions, config, widened, breaking } = report
  const since = `since ${style.literal(spellOut(base.ref))} (${base.commit.slice(0, 7)})`
  if (actions.length + config.length === 0) return `No action or setting has changed ${since}.`
  const counts = (['added', 'removed', 'changed'] as const).map(
    (status) => `${actions.filter((action) => action.status === status).length} ${status}`,
  )
  return `Actions ${since}: ${counts.join(', ')}. Marks: ${widened} widened, ${breaking} breaking.`
}

export function describeSections({ config, actions }: Report, style: Style): Section[] {
  const section = (title: string, changes: FieldChange[]): Section => ({
    title,
    lines: changes.map((change) => describeChange(change, style)),
  })
  const titleOf = ({ id, status, agentTool }: ActionChange): string =>
    `${style.literal(spellOut(id))}: ${status} ${agentTool ? 'agent tool' : 'action'}`
  return [
    ...(config.length > 0 ? [section('The config', config)] : []),
    ...actions.map((action) => section(titleOf(action), action.changes)),
  ]
}

function describeChange(change: FieldChange, style: Style): string {
  const marks = (['widened', 'breaking'] as const).flatMap((mark) =>
    change[mark] ? ` ${style.mark(mark)}: ${change[mark]}.` : [],
  )
  return `${style.literal(spellOut(change.field))}: ${describeValues(change, style)}${marks.join('')}`
}

function describeValues({ field, before, after }: FieldChange, style: Style): string {
  if (PROSE.test(field) && typeof before === 'string' && typeof after === 'string') {
    return describeWords(before, after, style)
  }
  const show = (value: unknown): string =>
    value === undefined ? 'not set' : style.literal(spellOut(JSON.stringify(value)))
  return before === undefined ? show(after) : `${show(before)} → ${show(after)}`
}

function describeWords(before: string, after: string, style: Style): string {
  const parts = diffWordsWithSpace(before, after, { maxEditLength: MOST_WORD_EDITS })
  if (!parts) return style.removed(spellOut(before)) + style.added(spellOut(after))
  return parts
    .map(({ value, added, removed }) =>
      (added ? style.added : removed ? style.removed : style.literal)(spellOut(value)),
    )
    .join('')
}

/** Beyond `visible`: variation selectors and fillers, in which a message for a model can hide. */
function spellOut(text: string): string {
  return visible(text).replace(/\p{Default_Ignorable_Code_Point}/gu, escapeUnits)
}
