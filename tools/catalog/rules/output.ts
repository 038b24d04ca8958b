import { messageOf } from '../../base/errors.js'
import { didYouMean } from '../../base/suggest.js'
import { placeholdersIn } from '../cache-globs.js'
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

export const cacheNamesInputs: ScriptRule = ({ action: { cache, args } }) => {
  const names = args.map(({ name }) => name)
  return (['files', 'outputs'] as const).flatMap((part) =>
    (cache?.[part] ?? []).flatMap((glob, index) =>
      placeholdersIn(glob)
        .filter((name) => !names.includes(name))
        .map((name) => ({
          path: ['cache', part, index],
          warning: true,
          message: `\${${name}} names no input.${didYouMean(name, names) || ' Declare it under "inputs".'}`,
        })),
    ),
  )
}

export const restoreHasOutputs: ScriptRule = ({ action: { cache } }) => {
  if (!cache?.restore || cache.outputs?.length) return []
  return [{ path: ['cache', 'restore'], message: '"restore" brings back "outputs". List them.' }]
}
