// A task's arguments and flags: from its `usage`, which is KDL, or from the older `{{arg()}}`.
import type { Node } from '@bgotink/kdl'
import { parseCompat } from '@bgotink/kdl/v1-compat'
import { messageOf } from '../../../../base/errors.js'
import { Skip, textOf } from '../../entry.js'
import type { Parameter } from '../parameters.js'

const TEMPLATE_CALL = /\{\{-?\s*(arg|option|flag)\(((?:"[^"]*"|'[^']*'|[^"')])*)\)/g
const KEYWORD = /(\w+)\s*=\s*("[^"]*"|'[^']*'|\[[^\]]*\]|\w+)/g

export function fromUsage(usage: string): Parameter[] {
  const nodes = parse(usage)
  if (nodes.some((node) => ['cmd', 'mount', 'include'].includes(node.getName()))) {
    // Which arguments there are depends on the first, so mise is left to judge them.
    return [{ label: 'args', kind: 'extra', description: 'Passed on to the task', list: true }]
  }
  const parameters = nodes.flatMap((node) => {
    if (node.getName() === 'arg') return [argOf(node)]
    return node.getName() === 'flag' ? [flagOf(node)] : []
  })
  return parameters.map(withUsableDefault)
}

function parse(usage: string): Node[] {
  try {
    return parseCompat(usage).nodes
  } catch (error) {
    const cause: unknown = error instanceof AggregateError ? error.errors[0] : error
    throw new Skip(`Its usage is not valid KDL: ${messageOf(cause).split('\n')[0]}. Correct that.`)
  }
}

/** KDL lets each be a property or a child. */
function setting(node: Node, name: string): string | undefined {
  const value = node.getProperty(name) ?? node.findNodeByName(name)?.getArgument(0)
  return value === undefined || value === null ? undefined : String(value)
}

function common(node: Node): Pick<Parameter, 'description' | 'options' | 'default'> {
  const choices = (node.findNodeByName('arg') ?? node).findNodeByName('choices')?.getArguments()
  const value = setting(node, 'default')
  const isWorkedOut = setting(node, 'env') !== undefined || /\{[{%]/.test(value ?? '')
  const isFixed = choices?.length && !/\{[{%]/.test(choices.join())
  return {
    description: textOf(setting(node, 'help')),
    options: isFixed ? choices.map(String) : undefined,
    default: isWorkedOut ? () => undefined : value,
  }
}

function argOf(node: Node): Parameter {
  const spec = String(node.getArgument(0))
  const fields = common(node)
  const isOptional = spec.startsWith('[') || setting(node, 'required') === 'false'
  return {
    label: spec.replace(/\.{3}|…|[<>[\]]|-- /g, '').trim(),
    kind: 'word',
    ...fields,
    required: !isOptional && fields.default === undefined,
    list: /\.{3}|…/.test(spec) || setting(node, 'var') === 'true',
  }
}

function flagOf(node: Node): Parameter {
  const spec = String(node.getArgument(0))
  const flag = /--\w[\w-]*/.exec(spec)?.[0] ?? /-\w/.exec(spec)?.[0] ?? `--${spec}`
  const fields = { label: flag.replace(/^-+/, ''), flag, ...common(node) }
  if (!/[<[]/.test(spec) && !node.findNodeByName('arg')) {
    return { ...fields, kind: 'switch', offFlag: setting(node, 'negate') }
  }
  const required = setting(node, 'required') === 'true' && fields.default === undefined
  return { ...fields, kind: 'option', required }
}

export function fromTemplates(script: string): Parameter[] {
  const parameters = new Map<string, Parameter>()
  for (const [, kind = '', written = ''] of script.matchAll(TEMPLATE_CALL)) {
    const given = new Map([...written.matchAll(KEYWORD)].map(([, key, value = '']) => [key, value]))
    const text = (key: string): string | undefined => given.get(key)?.replace(/^["']|["']$/g, '')
    const label = text('name') ?? `arg${text('i') ?? parameters.size}`
    const about = { label, description: text('help'), default: text('default') }
    const options = given.get('choices')?.match(/(?<=["'])[^"',\s][^"']*(?=["'])/g) ?? undefined
    const list = text('var') === 'true'
    const required = about.default === undefined && text('required') !== 'false' && !list
    const parameter: Parameter =
      kind === 'arg'
        ? { ...about, kind: 'word', options, list, required }
        : {
            ...about,
            kind: kind === 'flag' ? 'switch' : 'option',
            options,
            flag: `--${text('long') ?? label}`,
          }
    if (!parameters.has(label)) parameters.set(label, withUsableDefault(parameter))
  }
  return [...parameters.values()]
}

/** An input's default must be among its options. mise applies its own when none is given. */
function withUsableDefault(parameter: Parameter): Parameter {
  const { options, default: value } = parameter
  const isStray = typeof value === 'string' && options && !options.includes(value)
  return isStray ? { ...parameter, default: undefined } : parameter
}
