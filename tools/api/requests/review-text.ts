// A review as lines of text. No part that an agent may have written can begin a line of its own.
import { isRecord, type Json } from '../../base/json.js'
import { someOf } from '../../base/text.js'
import { visible } from '../../base/visible.js'
import type { Action } from '../../catalog/action.js'
import { CONFIG_FILE } from '../../catalog/paths.js'
import type { Config } from '../../define/config.js'
import { LONGEST_VALUE, maskedCode } from '../../policy/approval.js'
import type { Redactor } from '../../policy/redaction/redactor.js'
import type { CodeChange, ReviewedBase } from '../../review/code-changes.js'
import type { WaitingRequest } from './find.js'

/** These say how an action is listed and called, and nothing of what it does. */
const UNSHOWN_FIELDS = [
  ...['id', 'name', 'source', 'category', 'command', 'args', 'toolName', 'aliases', 'environments'],
  ...[
    'agentTool',
    'panelEntry',
    'outputFormat',
    'outputSchema',
    'examples',
    'notes',
    'on',
    'github',
  ],
]
const MOST_NAMES = 10

export function definitionLines(
  actions: readonly Action[],
  config: Config,
  redactor: Redactor,
): string[] {
  const settings = fieldLines(Object.entries(withSourcesListed(config)))
  const lines = [
    ...actions.flatMap((action) => [
      `Action ${action.id} (${action.source})`,
      ...fieldLines(fieldsOf(action)),
    ]),
    ...(settings.length > 0 ? [`Config (${CONFIG_FILE})`, ...settings] : []),
  ]
  return maskedCode(lines.map(visible), redactor)
}

/** After a secret's name and a colon, its source would be masked as if it were the value. */
function withSourcesListed(config: Config): Record<string, unknown> {
  const listed = (key: string, value: unknown): unknown =>
    key === 'secretSources' && isRecord(value)
      ? Object.entries(value).map(([name, command]) => ({ name, command }))
      : value
  return JSON.parse(JSON.stringify(config, listed)) as Record<string, unknown>
}

export function changeLines({ path, status, lines }: CodeChange): string[] {
  const title = `${status[0]!.toUpperCase()}${status.slice(1)}: ${path}`
  return ['', title, ...lines.map((line) => `  ${line}`)]
}

/** The question shows only the start of a long value. */
export function longInputLines(inputs: Json): string[] {
  return Object.entries(inputs ?? {}).flatMap(([name, value]) => {
    const text = JSON.stringify(value)
    return text.length > LONGEST_VALUE ? ['', `The whole of ${name}:`, `  ${visible(text)}`] : []
  })
}

/** It stands by the prompt, where a long diff cannot push it off the screen. */
export function summaryOf(
  { requestId, agentClient, sessionId }: WaitingRequest,
  base: ReviewedBase | null,
  fileCount: number,
  changes: CodeChange[],
  dotenvNames: ReadonlyMap<string, string[]>,
): string[] {
  const who = [agentClient !== 'other' && agentClient, sessionId && `session ${sessionId}`]
    .filter((part) => typeof part === 'string')
    .map((part) => JSON.stringify(part.slice(0, 60)))
  const against = base && `${base.ref} (${base.commit.slice(0, 7)})`
  const code = !against
    ? 'Nothing is committed here, so all of its code is shown above.'
    : changes.length === 0
      ? `Its code, ${fileCount === 1 ? '1 file' : `${fileCount} files`}, is the same as in ${against}.`
      : `Its code DIFFERS from ${against}, as shown above, in: ${namesOf(changes)}`
  return [
    `Request ${requestId}, from an agent${who.length > 0 ? ` (${who.join(', ')})` : ''}.`,
    code,
    ...(base?.ref === 'HEAD'
      ? ["No remote's default branch is known, so what an agent has committed does not show."]
      : []),
    ...[...dotenvNames].map(
      ([path, names]) =>
        `It reads ${path}, which is not as reviewed, and sets: ${names.join(', ')}`,
    ),
    'It runs here, with your credentials, and the agent gets its masked Result.',
  ]
}

function namesOf(changes: readonly CodeChange[]): string {
  const paths = changes.map(({ path }) => path)
  return someOf(paths, MOST_NAMES)
}

function fieldsOf(action: Action): [string, unknown][] {
  return Object.entries(action)
    .filter(([name]) => !UNSHOWN_FIELDS.includes(name))
    .map(([name, value]) => [name === 'exec' ? 'command' : name, value])
}

function fieldLines(fields: [string, unknown][]): string[] {
  return fields.flatMap(([name, value]) => {
    const text = JSON.stringify(value)
    if (['null', '[]', '{}'].includes(text) || (name === 'cwd' && value === '.')) return []
    if (text.length <= 80 || !isRecord(value)) return `  ${name}: ${text}`
    return [`  ${name}:`, ...fieldLines(Object.entries(value)).map((line) => `  ${line}`)]
  })
}
