// The one place that writes GitHub's workflow commands.
import { randomUUID } from 'node:crypto'

/** Escapes the data and the properties, so that the command is always exactly one line. */
export function workflowCommand(
  name: string,
  data = '',
  properties: Record<string, string> = {},
): string {
  const pairs = Object.entries(properties).map(
    ([key, value]) => `${key}=${escapeData(value).replaceAll(':', '%3A').replaceAll(',', '%2C')}`,
  )
  return `::${name}${pairs.length > 0 ? ` ${pairs.join(',')}` : ''}::${escapeData(data)}\n`
}

/** The lines to put around a group of output, in which the runner obeys no command. */
export function inertGroup(title: string): { start: string; end: string } {
  const token = randomUUID()
  return {
    start: workflowCommand('group', title) + workflowCommand('stop-commands', token),
    end: workflowCommand(token) + workflowCommand('endgroup'),
  }
}

function escapeData(text: string): string {
  return text.replaceAll('%', '%25').replaceAll('\r', '%0D').replaceAll('\n', '%0A')
}
