import { didYouMean } from '../../base/suggest.js'
import { quote } from '../../base/text.js'
import type { Action } from '../action.js'
import { environmentInput } from '../environments.js'
import { linksOf, type Graph, type Link } from '../graph.js'
import { scriptIdOf } from '../inline-steps.js'
import type { Problem } from '../problem.js'
import { mayInheritEnvironment } from './environment-inputs.js'

/** What is wrong with the links between actions. `ids` includes scripts that did not load. */
export function graphProblems(graph: Graph, ids: readonly string[]): Problem[] {
  return graph.actions.flatMap((action) =>
    linksOf(action).flatMap((link) => {
      const fault = linkFault(graph, ids, action, link)
      const subject = link.kind === 'uses' ? `step "${link.path[1]}" ` : ''
      const message = `${subject}${link.kind} ${quote(link.to)}, ${fault}`
      return fault ? { file: action.source, path: link.path, message } : []
    }),
  )
}

function linkFault(
  graph: Graph,
  ids: readonly string[],
  from: Action,
  link: Link,
): string | undefined {
  const target = link.to === scriptIdOf(link.to) ? graph.find(link.to) : undefined
  if (!target) {
    if (ids.includes(link.to)) return undefined
    return `which is not an action.${didYouMean(link.to, ids) || ' ".ops/ops list" shows the ids.'}`
  }
  if (from.agentTool && !target.agentTool) {
    return 'which is not an agent tool. Set agentTool: false here, or true there.'
  }
  // A script may call itself and decide when to stop. Nothing stops a loop through any other link.
  if (link.kind !== 'calls' && graph.reach(target).includes(from)) {
    return `which leads back to "${from.id}". Break the cycle.`
  }
  const required = target.args.find(
    (arg) =>
      arg.required && !(arg === environmentInput(target) && mayInheritEnvironment(graph, from)),
  )
  if (link.kind === 'needs' && required) {
    return `whose input "${required.name}" is required. Give it a default, or use runAction.`
  }
  return undefined
}
