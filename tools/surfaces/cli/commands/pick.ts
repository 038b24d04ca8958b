import { autocomplete } from '@clack/prompts'
import { allowedActions } from '../../../api/list.js'
import type { Action } from '../../../catalog/action.js'
import { describeProblems } from '../../../catalog/diagnostics.js'
import { loadCatalog } from '../../../catalog/load-catalog.js'
import { idFromTyped } from '../../../catalog/names.js'
import { isError } from '../../../catalog/problem.js'
import { answerTo, ON_STDERR } from '../ask/answer.js'
import { openStore } from '../open-store.js'
import { complain, oneLine, print, shortened } from '../output.js'
import { namesOf, NO_ACTIONS } from './list.js'
import { run } from './run.js'

// The prompt's own bar and bullet, and the gap after an id.
const MARGIN = 8

/** Lets a person choose an action, and runs it. */
export async function pick(): Promise<number> {
  const store = openStore()
  const { actions: all, problems } = await loadCatalog(store)
  for (const line of await describeProblems(store.root, problems.filter(isError))) complain(line)
  const actions = await allowedActions(store.root, all, 'cli')
  if (actions.length === 0) {
    print(NO_ACTIONS)
    return 0
  }

  const width = Math.max(...actions.map((action) => namesOf(action).length))
  const room = process.stderr.columns - width - MARGIN
  const toOption = (action: Action): { value: string; label: string } => {
    const { id, description } = action
    const row = `${namesOf(action).padEnd(width)}  ${shortened(oneLine(description), room)}`
    return { value: id, label: room > 10 ? row : id }
  }
  const options = new Map(actions.map((action) => [action, toOption(action)]))
  const id = await answerTo(
    autocomplete<string>({
      ...ON_STDERR,
      message: 'Run which action?',
      maxItems: 15,
      filter: () => true,
      options() {
        return search(actions, this.userInput).flatMap((action) => options.get(action) ?? [])
      },
      validate: (chosen) => (chosen ? undefined : 'Change the search, or press Esc to leave.'),
    }),
  )
  return run({ id }, {}, store)
}

/** Only the best kind of match, so that "test" and Enter runs `test`, and not what mentions it. */
function search(actions: Action[], typed: string): Action[] {
  const query = typed.trim().toLowerCase()
  const words = query.split(/\s+/)
  const kinds: ((action: Action) => boolean)[] = [
    ({ aliases = [] }) => aliases.includes(idFromTyped(query)),
    ({ id }) => id.startsWith(idFromTyped(query)),
    ({ id }) => id.includes(idFromTyped(query)),
    ({ id, name, category, description }) => {
      const text = [id, name, category, description].join(' ').toLowerCase()
      return words.every((word) => text.includes(word))
    },
  ]
  const best = kinds.find((kind) => actions.some(kind))
  return best ? actions.filter(best) : []
}
