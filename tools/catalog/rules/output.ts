import { messageOf } from '../../base/errors.js'
import { compileOutputSchema } from '../output-schema.js'
import type { ScriptRule } from './rule.js'

export const outputSchemaCompiles: ScriptRule = ({ action: { outputSchema } }) => {
  try {
    if (outputSchema) compileOutputSchema(outputSchema)
    return []
  } catch (error) {
    const reason = messageOf(error).replace(/^(schema is invalid|strict mode): /, '')
    const message = `"outputSchema" is not valid JSON Schema: ${reason.split(', data')[0]}. Correct it.`
    return [{ path: ['outputSchema'], message }]
  }
}

export const restoreHasOutputs: ScriptRule = ({ action: { cache } }) => {
  if (!cache?.restore || cache.outputs?.length) return []
  return [{ path: ['cache', 'restore'], message: '"restore" brings back "outputs". List them.' }]
}
