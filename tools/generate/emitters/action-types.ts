import type { Action, Arg } from '../../catalog/action.js'
import { traitsOf } from '../../catalog/input-types.js'
import { GENERATED_FOLDER } from '../../catalog/paths.js'
import { NOTICE, type Emitter } from '../generated-file.js'
import { schemaType } from '../schema-type.js'

const UNFORMATTED = '// prettier-ignore'

export const emitActionTypes: Emitter = ({ actions, config }) => {
  const environments = Object.keys(config.environments ?? {}).map(
    (name) => `${literal(name)}: true`,
  )
  const outputs = actions.flatMap(({ id, outputSchema }) =>
    outputSchema ? `${literal(id)}: ${schemaType(outputSchema)}` : [],
  )
  const interfaces = [
    ...block('interface Actions', actions.flatMap(member)),
    ...(outputs.length > 0 ? block('interface ActionOutputs', outputs) : []),
    ...(environments.length > 0 ? block('interface Environments', environments) : []),
  ]
  const lines = [
    `// ${NOTICE}`,
    // Without an import, the declaration would replace the package's types and not add to them.
    UNFORMATTED,
    "import 'ops-as-code';",
    '',
    UNFORMATTED,
    ...block("declare module 'ops-as-code'", interfaces),
  ]
  return [{ path: `${GENERATED_FOLDER}/actions.d.ts`, content: `${lines.join('\n')}\n` }]
}

function member({ id, description, args }: Action): string[] {
  const key = `${literal(id)}:`
  // `{}` would accept any inputs.
  const type = args.length > 0 ? block(key, args.flatMap(input)) : [`${key} Record<string, never>`]
  return [docComment(description), ...type]
}

function input(arg: Arg): string[] {
  // A run may inherit its environment.
  const isRequired = arg.required && !traitsOf(arg).isEnvironment
  return [docComment(arg.description), `${arg.name}${isRequired ? '' : '?'}: ${typeOf(arg)}`]
}

function typeOf(arg: Arg): string {
  const { options, list } = arg
  const { json } = traitsOf(arg)
  const value = options?.map(literal).join(' | ') ?? (json === 'integer' ? 'number' : json)
  if (!list) return value
  return options ? `readonly (${value})[]` : `readonly ${value}[]`
}

function block(head: string, body: string[]): string[] {
  return [`${head} {`, ...body.map((line) => `  ${line}`), '}']
}

/** The text can neither end the comment nor start a tag such as `@deprecated`. */
function docComment(text: string): string {
  const line = text.replace(/[\s\p{Cc}]+/gu, ' ').trim()
  return `/** ${line.replaceAll('*/', '*\\/').replace(/(?<!\w)@/g, '\\@')} */`
}

function literal(value: string): string {
  const escaped = JSON.stringify(value)
    .slice(1, -1)
    .replaceAll("'", "\\'")
    .replaceAll('\u2028', '\\u2028')
    .replaceAll('\u2029', '\\u2029')
  return `'${escaped}'`
}
