import { escapeUnits } from '../base/visible.js'
import { code, text } from '../generate/markdown.js'
import { describeSections, describeTotals, type Style } from './describe.js'
import type { Report } from './report.js'

const LONGEST_CUT_LINE = 16_000
const CUT_NOTICE = '\n\n**This report is cut short.** Run `.ops/ops diff` to see all of it.'

const PLAIN: Style = {
  literal: (value) => value,
  removed: (value) => `[-${value}-]`,
  added: (value) => `{+${value}+}`,
  mark: (name) => ` ${name.toUpperCase()}`,
}

// GitHub finds mentions, issue numbers and addresses in escaped text too, but never in a code span.
const span = (value: string): string => code(value.replaceAll('<!--', `<${escapeUnits('!')}--`))

const MARKDOWN: Style = {
  literal: span,
  removed: (value) => `<del>${span(value)}</del>`,
  added: (value) => `<ins>${span(value)}</ins>`,
  mark: (name) => `**${name}**`,
}

export const FORMATS = { text: asText, markdown: asMarkdown, json: asJson }

export type Format = keyof typeof FORMATS

function asText(report: Report): string {
  const sections = describeSections(report, PLAIN).map(({ title, lines }) =>
    [title, ...lines].join('\n  '),
  )
  return [describeTotals(report, PLAIN), ...report.notes, ...sections].join('\n\n')
}

/** Every line stands alone, so a cut between lines leaves no markup open. */
export function asMarkdown(report: Report, mostBytes = Infinity): string {
  const lines = [
    '## Changes to operations',
    ...[describeTotals(report, MARKDOWN), ...report.notes.map(text)].map((line) => `\n${line}`),
    ...describeSections(report, MARKDOWN).flatMap(({ title, lines }) => [
      `\n### ${title}\n`,
      ...lines.map((line) => `- ${line}`),
    ]),
  ]
  const whole = lines.join('\n')
  if (Buffer.byteLength(whole) <= mostBytes) return whole

  const kept: string[] = []
  let room = mostBytes - CUT_NOTICE.length
  for (const line of lines) {
    // Each line is limited, or one long description would push every other change out.
    const shown = line.length > LONGEST_CUT_LINE ? '- **A change that is too long to show.**' : line
    room -= Buffer.byteLength(shown) + 1
    if (room < 0) break
    kept.push(shown)
  }
  return kept.join('\n') + CUT_NOTICE
}

function asJson(report: Report): string {
  const hidden = /[\p{Default_Ignorable_Code_Point}\x7f-\x9f\u2028\u2029]/gu
  return JSON.stringify(report, null, 2).replace(hidden, escapeUnits)
}
