import { availableActions } from '../../../api/availability.js'
import { compareText } from '../../../base/text.js'
import { withoutInternal, type Action } from '../../../catalog/action.js'
import { describeProblems } from '../../../catalog/diagnostics.js'
import { loadCatalog } from '../../../catalog/load-catalog.js'
import { isError } from '../../../catalog/problem.js'
import { actionsDocument } from '../../../generate/actions-document.js'
import { openStore } from '../open-store.js'
import { complain, oneLine, paint, print, printJson, shortened } from '../output.js'

export const NO_ACTIONS = 'There are no actions to run. Each is a script in .ops/.'

export async function list({ json }: { json: boolean }): Promise<number> {
  const store = openStore()
  const { config, actions: all, problems } = await loadCatalog(store)
  const actions = await availableActions(store.root, withoutInternal(all))

  if (json) printJson(actionsDocument({ config, actions }))
  else if (actions.length > 0) print(listing(actions))
  else print(NO_ACTIONS)
  for (const line of await describeProblems(store.root, problems.filter(isError))) complain(line)
  return 0
}

/** `test, t` */
export function namesOf({ id, aliases = [] }: Action): string {
  return [id, ...aliases].join(', ')
}

export function listing(actions: Action[]): string {
  const width = Math.max(...actions.map((action) => namesOf(action).length))
  const room = process.stdout.isTTY ? process.stdout.columns - width - 4 : 0
  const lines: string[] = []
  let group: string | undefined
  for (const action of actions.toSorted((a, b) => compareText(a.category, b.category))) {
    const { category, description } = action
    if (category !== group) {
      lines.push(`${lines.length > 0 ? '\n' : ''}${paint('bold', oneLine(category))}`)
    }
    group = category
    const text = oneLine(description)
    const fitted = room > 20 ? shortened(text, room) : text
    lines.push(`  ${paint('cyan', namesOf(action).padEnd(width))}  ${fitted}`)
  }
  return lines.join('\n')
}
