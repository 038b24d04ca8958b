import { Ajv, type Options, type ValidateFunction } from 'ajv'
import addFormats from 'ajv-formats'
import { Ajv2020 } from 'ajv/dist/2020.js'
import type { JsonSchema } from '../define/json-schema.js'

// Strict about keywords, so that a misspelt one is an error and not a check that never runs.
const OPTIONS: Options = {
  allErrors: true,
  strictSchema: true,
  strictTypes: false,
  strictTuples: false,
  addUsedSchema: false,
  logger: false,
}
const compilers = new Map<string, Ajv | Ajv2020>()
const compiled = new Map<string, ValidateFunction>()

/** Draft-07, or 2020-12 where `$schema` says so. Throws for a schema that is not valid. */
export function compileOutputSchema(schema: JsonSchema): ValidateFunction {
  const key = JSON.stringify(schema)
  const draft = String(schema.$schema).includes('2020-12') ? '2020-12' : '07'
  const validate = compiled.get(key) ?? compilerFor(draft).compile(schema)
  compiled.set(key, validate)
  return validate
}

function compilerFor(draft: '07' | '2020-12'): Ajv | Ajv2020 {
  const compiler =
    compilers.get(draft) ??
    addFormats.default(draft === '07' ? new Ajv(OPTIONS) : new Ajv2020(OPTIONS))
  compilers.set(draft, compiler)
  return compiler
}
