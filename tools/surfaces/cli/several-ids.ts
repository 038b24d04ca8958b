import type { Action } from '../../catalog/action.js'
import { loadAction } from '../../catalog/load-action.js'
import type { ScriptStore } from '../../catalog/script-store.js'
import { staysUp } from '../../catalog/stays-up.js'
import { UsageError } from './usage-error.js'

interface ForOne {
  inputs?: string
  resume?: string
  remote?: boolean
  detach?: boolean
}

/** Throws unless these actions can run one after another, with these flags. */
export async function requireAnOrder(
  store: ScriptStore,
  actions: readonly Action[],
  options: ForOne,
): Promise<void> {
  const ids = actions.map(({ id }) => id)
  if (options.detach) {
    throw new UsageError(
      `Start ${ids.join(' and ')} one at a time, or make them steps of a workflow.`,
    )
  }
  const flag = (['inputs', 'resume', 'remote'] as const).find((name) => options[name])
  if (flag) {
    throw new UsageError(
      `--${flag} cannot go with several ids (${ids.join(', ')}). Run each by itself.`,
    )
  }
  for (const { id, service, steps } of actions.slice(0, -1)) {
    if (!(service ?? steps) || !staysUp((await loadAction(store, id)).graph, id)) continue
    throw new UsageError(
      `${id} runs until it is stopped, so nothing after it would start. Name it last, or start it with "service start".`,
    )
  }
}
