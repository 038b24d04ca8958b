import { didYouMean } from '../../base/suggest.js'
import { quote } from '../../base/text.js'
import { idFromTyped } from '../names.js'
import { CONFIG_FILE } from '../paths.js'
import { readmeFault } from '../readme.js'
import type { CatalogRule } from './rule.js'

export const startHereNamesActions: CatalogRule = ({ config, actions }, ids) =>
  (config.startHere ?? []).map(idFromTyped).flatMap((id, index, all) => {
    const at = { file: CONFIG_FILE, path: ['startHere', index] }
    if (!ids.includes(id)) {
      const fix = didYouMean(id, ids) || ' Remove it.'
      return { ...at, message: `${quote(id)} is not an action.${fix}` }
    }
    if (actions.find((action) => action.id === id)?.internal) {
      return { ...at, message: `"${id}" is internal, so no one can start with it. Remove it here.` }
    }
    return all.indexOf(id) < index ? { ...at, message: `"${id}" is listed twice. Remove one.` } : []
  })

export const readmeCanHoldTheTable: CatalogRule = ({ config: { readme } }) => {
  const fault = readme && readmeFault(readme)
  return fault
    ? [{ file: CONFIG_FILE, path: ['readme'], message: `${quote(readme)} ${fault}` }]
    : []
}
