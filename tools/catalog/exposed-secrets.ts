// Scripts are imported without secrets, but a top level can fetch them, as by "dotenv/config".
import { isRecord } from '../base/json.js'
import type { FieldPath, Problem } from './problem.js'
import type { Script } from './script.js'

const HOLDS_A_SECRET =
  'holds the value of a secret, which generated files would show. ' +
  'List its name in "secrets", and write ${env:NAME} in "env", or read it in run().'

/** The script with the values masked in its problems, and with each field that holds one. */
export function withExposures(script: Script, values: readonly string[]): Script {
  const longestFirst = values.toSorted((a, b) => b.length - a.length)
  const masked = (text: string): string =>
    longestFirst.reduce((rest, value) => rest.replaceAll(value, '***'), text)
  const problems = script.problems.map((each) => ({ ...each, message: masked(each.message) }))
  const exposures = pathsTo(script.action ?? script.config, (text) => masked(text) !== text).map(
    (path): Problem => ({
      file: script.source,
      path,
      message: `"${masked(path.join('.'))}" ${HOLDS_A_SECRET}`,
    }),
  )
  return { ...script, problems, ...(exposures.length > 0 && { exposures }) }
}

function pathsTo(value: unknown, isSecret: (text: string) => boolean): FieldPath[] {
  if (typeof value === 'string') return isSecret(value) ? [[]] : []
  if (!isRecord(value) && !Array.isArray(value)) return []
  return Object.entries(value).flatMap(([key, item]) =>
    isSecret(key) ? [[key]] : pathsTo(item, isSecret).map((path) => [key, ...path]),
  )
}
