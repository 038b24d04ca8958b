// The words that a person types for an action: its id and its aliases.
import type { Action } from '../action.js'
import { COMMAND_WORDS } from '../names.js'
import { LAUNCHER } from '../paths.js'
import type { Problem } from '../problem.js'
import type { CatalogRule } from './rule.js'

export const aliasesDiffer: CatalogRule = ({ actions }, ids) => {
  const taken = new Map(ids.map((id) => [id, 'the id of an action']))
  return actions.flatMap(({ source, aliases = [] }) =>
    aliases.flatMap((alias, index): Problem | [] => {
      const use = taken.get(alias)
      if (!use) taken.set(alias, `an alias in ${source}`)
      const message = `the alias "${alias}" is already ${use}. Choose another.`
      return use ? { file: source, path: ['aliases', index], message } : []
    }),
  )
}

export const commandsHideNothing: CatalogRule = ({ actions }) =>
  actions.filter(({ internal }) => !internal).flatMap(hiddenNames)

function hiddenNames({ id, source, aliases = [] }: Action): Problem[] {
  return [id, ...aliases].flatMap((word, index) => {
    if (!COMMAND_WORDS.includes(word)) return []
    const [kind, path] = index === 0 ? ['id', []] : ['alias', ['aliases', index - 1]]
    const message =
      `"ops ${word}" is a command, which hides the ${kind} "${word}". ` +
      `Type "${LAUNCHER} run ${word}", or choose another ${kind}.`
    return { file: source, path, warning: true, message }
  })
}
