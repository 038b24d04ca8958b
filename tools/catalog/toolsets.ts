import { didYouMean } from '../base/suggest.js'
import { quote } from '../base/text.js'
import type { Toolset } from '../define/config.js'
import { Failure } from '../define/failure.js'
import { isTool, type Action, type Catalog } from './action.js'
import { idFromTyped } from './names.js'
import { CONFIG_FILE } from './paths.js'

export function findToolset({ config: { toolsets = {} } }: Catalog, name: string): Toolset {
  if (Object.hasOwn(toolsets, name)) return toolsets[name]!
  const next =
    didYouMean(name, Object.keys(toolsets)) || ` Add it to ${CONFIG_FILE}, and run ".ops/ops gen".`
  throw new Failure('INVALID_INPUT', `There is no toolset ${quote(name)}.${next}`)
}

/** The agent tools of a toolset, or all of them. */
export function toolsetActions(catalog: Catalog, name?: string): Action[] {
  const ids = name === undefined ? undefined : findToolset(catalog, name).actions.map(idFromTyped)
  return catalog.actions.filter((action) => isTool(action) && (ids?.includes(action.id) ?? true))
}
