import { allowedActions } from '../../../api/list.js'
import { describeProblems } from '../../../catalog/diagnostics.js'
import { loadCatalog } from '../../../catalog/load-catalog.js'
import { isError } from '../../../catalog/problem.js'
import { toolsetActions } from '../../../catalog/toolsets.js'
import { TOOL_FORMATS, type ToolFormat } from '../../../generate/tool-formats.js'
import { toolSpec } from '../../../generate/tool-spec.js'
import { openStore } from '../open-store.js'
import { complain, printJson } from '../output.js'

export async function tools({
  format,
  toolset,
}: {
  format: ToolFormat
  toolset?: string
}): Promise<number> {
  const store = openStore()
  const catalog = await loadCatalog(store)
  const errors = catalog.problems.filter(isError)
  for (const line of await describeProblems(store.root, errors)) complain(line)

  const actions = await allowedActions(store.root, toolsetActions(catalog, toolset), 'agent')
  printJson(
    actions.map((action) =>
      TOOL_FORMATS[format]({ spec: toolSpec(action), title: action.name, effect: action.effect }),
    ),
  )
  // A program that reads the array must be able to tell that tools are missing from it.
  return errors.length > 0 ? 2 : 0
}
