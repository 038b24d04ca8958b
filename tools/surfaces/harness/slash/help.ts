import { idOfName } from '../../../api/id-of-name.js'
import { allowedActions } from '../../../api/list.js'
import { didYouMean } from '../../../base/suggest.js'
import { quote } from '../../../base/text.js'
import type { Action } from '../../../catalog/action.js'
import { readGeneratedCatalog } from '../../../catalog/generated-catalog.js'
import { Failure } from '../../../define/failure.js'
import { argRows } from '../../cli/describe-arg.js'
import { oneLine } from '../../cli/output.js'

/** The list of actions, or the inputs of one. */
export async function helpText(root: string, typed: string | undefined): Promise<string> {
  // The generated catalog, since reading it runs no script that the model may have edited.
  const actions = await allowedActions(root, readGeneratedCatalog(root).actions, 'panel')
  if (typed === undefined) {
    const none = 'There are no actions. Add a script to .ops/, and run ".ops/ops gen".'
    return actions.map(summaryOf).join('\n') || none
  }
  const id = idOfName(root, typed)
  const action = actions.find((each) => each.id === id)
  if (!action) {
    const ids = actions.map((each) => each.id)
    throw new Failure('UNKNOWN_ACTION', `There is no action ${quote(typed)}.${didYouMean(id, ids)}`)
  }
  const rows = argRows(action).map(([flag, meaning]) => `  ${flag}  ${meaning}`)
  return [summaryOf(action), ...rows].join('\n')
}

function summaryOf({ id, args, description }: Action): string {
  const inputs = args.map(({ name, required }) => (required ? name : `${name}?`)).join(', ')
  return oneLine(`/ops ${id}${inputs && ` {${inputs}}`} - ${description}`)
}
