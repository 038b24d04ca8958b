// What must hold between the `environment` inputs and the config. A run checks it too.
import { didYouMean } from '../../base/suggest.js'
import { quote, quoteAll } from '../../base/text.js'
import type { Config } from '../../define/config.js'
import type { Action } from '../action.js'
import { environmentInput } from '../environments.js'
import type { Graph } from '../graph.js'
import { CONFIG_FILE } from '../paths.js'
import type { Finding, Problem } from '../problem.js'

export function environmentProblems(actions: readonly Action[], config: Config): Problem[] {
  const names = Object.keys(config.environments ?? {})
  return actions.flatMap((action) =>
    findings(action, names).map((finding) => ({ ...finding, file: action.source })),
  )
}

/** Whether a run around it may have chosen, so that what it starts need not name an environment. */
export function mayInheritEnvironment(graph: Graph, { id }: Action): boolean {
  return graph.actions.some(
    (action) => action.environments && graph.reach(action).some((each) => each.id === id),
  )
}

function findings(action: Action, names: string[]): Finding[] {
  const input = environmentInput(action)
  if (!input) return []
  const { name, options = [] } = input
  if (names.length === 0) {
    const message = `"${name}" has no environment to choose. Add "environments" to ${CONFIG_FILE}.`
    return [{ path: ['inputs', name, 'type'], message }]
  }
  const unknown = (value: unknown, among: string[], path: Finding['path']): Finding[] => {
    if (typeof value !== 'string' || among.includes(value)) return []
    const fix = didYouMean(value, among) || ` Use one of ${quoteAll(among)}.`
    return [{ path, message: `${quote(value)} is not an environment of "${name}".${fix}` }]
  }
  const { confirm, examples = [] } = action
  const guarded = typeof confirm === 'object' ? confirm.when?.[name] : undefined
  return [
    ...options.flatMap((each, at) => unknown(each, names, ['inputs', name, 'options', at])),
    ...unknown(input.default, options, ['inputs', name, 'default']),
    ...(guarded ?? []).flatMap((each) => unknown(each, options, ['confirm', 'when', name])),
    ...examples.flatMap(({ inputs }, at) =>
      unknown(inputs?.[name], options, ['examples', at, 'inputs', name]),
    ),
  ]
}
