import { didYouMean } from '../../base/suggest.js'
import { quote } from '../../base/text.js'
import { isTool, type Action } from '../action.js'
import { idFromTyped, toolNameFromId } from '../names.js'
import { CONFIG_FILE } from '../paths.js'
import type { Problem } from '../problem.js'
import { stepQuestionsGuard } from './approvals.js'
import { environmentsCanBeChosen, sourcesAreDeclared } from './environments.js'
import { workflowsCanProvide } from './github-graph.js'
import { readmeCanHoldTheTable, startHereNamesActions } from './guide.js'
import { aliasesDiffer, commandsHideNothing } from './names.js'
import type { CatalogRule } from './rule.js'

const MOST_AGENT_TOOLS = 30

const toolNamesDiffer: CatalogRule = ({ actions }) => {
  // Actions that set a toolName come last, so that a clash is reported where it is set.
  const chose = (action: Action): number => Number(action.toolName !== toolNameFromId(action.id))
  const owners = new Map<string, Action>()
  return actions
    .toSorted((a, b) => chose(a) - chose(b))
    .flatMap((action) => {
      const owner = owners.get(action.toolName) ?? action
      owners.set(action.toolName, owner)
      if (owner.id === action.id) return []
      const message = `the tool name "${action.toolName}" is also that of ${owner.source}. Set another "toolName".`
      return { file: action.source, path: ['toolName'], message }
    })
}

const agentToolsAreFew: CatalogRule = ({ actions, config }) => {
  const inToolsets = Object.values(config.toolsets ?? {}).flatMap((toolset) =>
    toolset.actions.map(idFromTyped),
  )
  const tools = actions.filter((action) => isTool(action) && !inToolsets.includes(action.id))
  const firstTooMany = tools[MOST_AGENT_TOOLS]
  if (!firstTooMany) return []
  const message =
    `there are ${tools.length} agent tools outside toolsets, and a model chooses badly among more than ` +
    `${MOST_AGENT_TOOLS}. Offer fewer, or sort them into "toolsets" in the config.`
  return [{ file: firstTooMany.source, path: ['agentTool'], warning: true, message }]
}

const toolsetsHoldAgentTools: CatalogRule = ({ actions, config }, ids) =>
  Object.entries(config.toolsets ?? {}).flatMap(([name, toolset]) => {
    const problem = (message: string, ...path: (string | number)[]): Problem => ({
      file: CONFIG_FILE,
      path: ['toolsets', name, ...path],
      message,
    })
    // A toolset's name becomes the name of a skill, and of its folder.
    if (!/^(?=.{1,48}$)[a-z][a-z0-9]*(-[a-z0-9]+)*$/.test(name)) {
      return problem(
        `the toolset name ${quote(name)} is not kebab-case. Write it as in "code-review".`,
      )
    }
    return toolset.actions.map(idFromTyped).flatMap((id, index) => {
      if (!ids.includes(id)) {
        return problem(
          `${quote(id)} is not an action.${didYouMean(id, ids) || ' Remove it.'}`,
          'actions',
          index,
        )
      }
      const action = actions.find((each) => each.id === id)
      if (!action || isTool(action)) return []
      const fault = action.internal
        ? 'is internal, and so no tool. Remove it here.'
        : 'is not an agent tool. Remove it here, or set agentTool: true there.'
      return problem(`"${id}" ${fault}`, 'actions', index)
    })
  })

const notificationsNameActions: CatalogRule = ({ config }, ids) =>
  (config.notify ?? []).flatMap(({ actions = [] }, hook) =>
    actions.flatMap((id, index) => {
      const message = `${quote(id)} is not an action.${didYouMean(id, ids) || ' Remove it.'}`
      return ids.includes(id)
        ? []
        : { file: CONFIG_FILE, path: ['notify', hook, 'actions', index], message }
    }),
  )

export const CATALOG_RULES: readonly CatalogRule[] = [
  toolNamesDiffer,
  aliasesDiffer,
  commandsHideNothing,
  agentToolsAreFew,
  stepQuestionsGuard,
  toolsetsHoldAgentTools,
  notificationsNameActions,
  startHereNamesActions,
  readmeCanHoldTheTable,
  workflowsCanProvide,
  environmentsCanBeChosen,
  sourcesAreDeclared,
]
