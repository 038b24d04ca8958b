import { visible } from '../../base/visible.js'
import type { Action } from '../../catalog/action.js'
import type { Graph } from '../../catalog/graph.js'
import { howToGet } from '../../catalog/known-programs.js'
import { describeRequirement, groupRequirements } from '../../catalog/requirements.js'
import { examplesOf } from '../../generate/examples.js'
import { plainNotes } from '../../generate/plain-notes.js'
import { oneLine, paint, print } from './output.js'
import { columns } from './table.js'

/** What `--help` and `ops show` both say: programs, examples and notes, each with a blank line after. */
export function printGuide(action: Action, graph: Graph): void {
  const programs = groupRequirements(graph.reach(action)).map(([each]): [string, string] => [
    oneLine(describeRequirement(each)),
    oneLine(howToGet(each) ?? ''),
  ])
  if (programs.length > 0) print(`Requires:\n${columns(programs).replace(/ +$/gm, '')}\n`)
  const examples = examplesOf(action).map(
    ({ description, command }) => `  ${paint('dim', `# ${oneLine(description)}`)}\n  ${command}`,
  )
  if (examples.length > 0) print(`Examples, from the repository root:\n${examples.join('\n')}\n`)
  if (!action.notes) return
  const lines = plainNotes(action.notes).split('\n')
  print(`Notes:\n${lines.map((line) => `  ${visible(line)}`.trimEnd()).join('\n')}\n`)
}
