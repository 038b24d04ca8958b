import { textIfThere } from '../../base/files.js'
import { isTool } from '../action.js'
import { asksInRun, Graph, mayAsk } from '../graph.js'
import { isInline } from '../inline-steps.js'
import type { Problem } from '../problem.js'
import type { Script } from '../script.js'
import type { CatalogRule } from './rule.js'

/** The word anywhere but as the field itself: a call, or a step's `confirm`. */
const USES_CONFIRM = /\bconfirm\b(?!['"]?\s*:\s*\{)/

/** A step's question guards the step. An agent could go round it by calling the action itself. */
export const stepQuestionsGuard: CatalogRule = ({ actions }) => {
  const graph = new Graph(actions)
  const isOpen = (id: string): boolean => {
    const action = graph.find(id)
    if (!action || !isTool(action)) return false
    const inherited = graph.inherit(action)
    return (inherited.callers?.includes('agent') ?? true) && !mayAsk(inherited)
  }
  return actions.flatMap(({ source: file, steps = {} }) =>
    Object.entries(steps).flatMap(([name, step]) => {
      const { confirm, uses } = step
      if (!confirm || isInline(step) || !isOpen(uses)) return []
      const message =
        `the step "${name}" asks first, but an agent can call "${uses}" as a tool, with no question. ` +
        `Set internal: true in ${graph.get(uses).source}, or give it a "confirm" of its own.`
      return { file, path: ['steps', name, 'confirm'], warning: true, message }
    }),
  )
}

/** Only a warning, since the text cannot show what an installed package does with the context. */
export function neverAskingScripts(scripts: readonly Script[]): Problem[] {
  return scripts.flatMap(({ action, source: file, sources }) => {
    if (!action || !asksInRun(action) || action.exec) return []
    const texts = Object.keys(sources?.files ?? {}).map((path) => textIfThere(path) ?? '')
    if (texts.some((text) => USES_CONFIRM.test(text))) return []
    const message =
      'nothing here calls confirm(), so it would run with no approval. Call it in "run", or set confirm: true.'
    return { file, path: ['confirm', 'inRun'], warning: true, message }
  })
}
