import type { ScriptRule } from './rule.js'

/** ops never sees a raw stdout, so nothing can be made from it. */
export const rawOutputIsNotData: ScriptRule = ({ action }) => {
  if (!action.rawOutput) return []
  const readers = {
    outputFormat: action.outputFormat !== 'text',
    outputSchema: action.outputSchema,
    cache: action.cache,
  }
  return Object.entries(readers)
    .filter(([, isSet]) => isSet)
    .map(([field]) => ({
      path: [field],
      message: `"${field}" does not go with "rawOutput": ops does not read a raw stdout. Remove one of them.`,
    }))
}
