// The one place that writes a source's text into TypeScript.
import { isRecord } from '../../base/json.js'
import { visible } from '../../base/visible.js'

const WIDTH = 100

/** A workflow's `with`, which hands these inputs on to a step. */
export class PassedInputs {
  constructor(readonly names: string[]) {}
}

/** TypeScript that is written as it is. Text of the source goes into it only by `inline`. */
export class Code {
  constructor(readonly text: string) {}

  /** As the loader reports a function. */
  toJSON(): unknown {
    return { $unlike: 'function' }
  }
}

export function scriptText(origin: string, definition: object): string {
  const define = 'steps' in definition ? 'defineWorkflow' : 'defineAction'
  return [
    origin,
    `import { ${define} } from 'ops-as-code'`,
    '',
    `export default ${define}(${block(definition, '')})`,
    '',
  ].join('\n')
}

export function escaped(text: string): string {
  return visible(
    JSON.stringify(text)
      .slice(1, -1)
      .replace(/\\(.)/g, (all, next) => (next === '"' ? '"' : all)),
  )
}

function stringLiteral(text: string): string {
  const quote = text.split("'").length > text.split('"').length ? '"' : "'"
  return quote + escaped(text).replaceAll(quote, `\\${quote}`) + quote
}

/** On one line if that fits after `used` columns. */
function literal(value: unknown, indent: string, used: number): string {
  if (typeof value === 'string' && /\n./.test(value)) {
    return `${block(value.split('\n'), indent)}.join('\\n')`
  }
  const line = inline(value)
  if (value instanceof Code) return line.replaceAll('\n', `\n${indent}`)
  if (value instanceof PassedInputs) {
    const fields = passedFields(value).map((field) => `${indent}  ${field},\n`)
    return used + line.length < WIDTH ? line : `({ inputs }) => ({\n${fields.join('')}${indent}})`
  }
  const isNested = isRecord(value) && Object.values(value).every(isRecord)
  const breaks = typeof value === 'object' && value !== null
  return breaks && line !== '{}' && (isNested || used + line.length >= WIDTH)
    ? block(value, indent)
    : line
}

export function inline(value: unknown): string {
  if (value instanceof Code) return value.text
  if (value instanceof PassedInputs) {
    return `({ inputs }) => ({ ${passedFields(value).join(', ')} })`
  }
  if (typeof value === 'string') return stringLiteral(value)
  if (Array.isArray(value)) return `[${value.map(inline).join(', ')}]`
  if (!isRecord(value)) return String(value)
  const fields = membersOf(value).map(([label, each]) => label + inline(each))
  return fields.length > 0 ? `{ ${fields.join(', ')} }` : '{}'
}

function passedFields({ names }: PassedInputs): string[] {
  return names.map((name) => `${name}: inputs.${name}`)
}

function block(value: object, indent: string): string {
  const inner = `${indent}  `
  const lines = membersOf(value).map(
    ([label, each]) => `${inner}${label}${literal(each, inner, inner.length + label.length)},\n`,
  )
  const [open, close] = Array.isArray(value) ? '[]' : '{}'
  return `${open}\n${lines.join('')}${indent}${close}`
}

function membersOf(value: object): [label: string, value: unknown][] {
  if (Array.isArray(value)) return value.map((item) => ['', item])
  return Object.entries(value)
    .filter(([, each]) => each !== undefined)
    .map(([key, each]) => [`${/^[A-Za-z_]\w*$/.test(key) ? key : stringLiteral(key)}: `, each])
}
