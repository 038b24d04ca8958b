import { shellWord } from '../../../../generate/shell.js'
import { placesIn } from '../../../../process/bash/places.js'
import { evaluatedValues, evaluatesVariables } from '../../evaluated.js'
import { marked, valuesOf, type Template } from '../../shell-line.js'
import type { Fallback, Parameter } from '../parameters.js'
import type { Expression, JustParameter, Module, Recipe } from './dump.js'

const ALTERNATIVES = /^[\w-]+(\|[\w-]+)+$/
const SHELL = /\b(ba|z|da)?sh\b/

/** `evaluate` is the command that prints a variable of the recipe's module. */
export function parametersOf(recipe: Recipe, module: Module, evaluate: string[]): Parameter[] {
  const spliced = splicedNames(recipe, module)
  const isPositional =
    module.settings.positional_arguments || recipe.attributes.includes('positional-arguments')
  return recipe.parameters.map((parameter, index) => {
    const { name, kind, long, short, pattern } = parameter
    const flag = long ? `--${long}` : short ? `-${short}` : undefined
    const about = { label: name, description: parameter.help ?? undefined, flag }
    if (flag && (parameter.flag || (parameter.value ?? null) !== null)) {
      return { ...about, kind: 'switch' }
    }
    const earlier = recipe.parameters.slice(0, index).map((each) => each.name)
    const isVariable = parameter.export || module.settings.export || isPositional
    const options =
      typeof pattern === 'string' && ALTERNATIVES.test(pattern) ? pattern.split('|') : undefined
    return {
      ...about,
      kind: flag ? 'option' : 'word',
      required: parameter.default === null && kind !== 'star',
      list: kind !== 'singular' && !flag,
      default: defaultOf(parameter, earlier, evaluate),
      options,
      isCode: spliced.has(name) || (isVariable && evaluatesVariables(marked(bodyOf(recipe)))),
    }
  })
}

function bodyOf({ body }: Recipe): Template {
  return body.flatMap((line) => [
    ...line.map((part, index) => {
      if (typeof part !== 'string') return { expansion: JSON.stringify(part) }
      return index === 0 ? part.replace(/^[@-]+/, '') : part
    }),
    '\n',
  ])
}

/** Each word of an expression whose value just writes into a command. */
function splicedNames(recipe: Recipe, { settings }: Module): Set<string> {
  const body = bodyOf(recipe)
  const places = placesIn(marked(body))
  const evaluated = evaluatedValues(body)
  // `[script]` counts as a shebang, but its first line does not name the interpreter.
  const firstLine = JSON.stringify(recipe.body[0])
  const shebang = firstLine?.startsWith('["#!') ? firstLine : ''
  const interpreter = recipe.shebang ? shebang : settings.shell?.command
  const isShell = SHELL.test(interpreter ?? 'sh')
  const unquoted = valuesOf(body).filter((value, index) => {
    const isQuoted = /^\[\["call","quote",\["variable","[\w-]+"\]\]\]$/.test(value.expansion)
    return !isShell || !isQuoted || places[index]?.quoting !== 'word' || evaluated.includes(value)
  })
  const passedOn = [
    recipe.dependencies.map((each) => each.arguments),
    recipe.parameters.map((each) => each.default),
  ]
  const text = [...unquoted.map(({ expansion }) => expansion), JSON.stringify(passedOn)].join(' ')
  const variables = [...text.matchAll(/\["variable","([\w-]+)"\]|\$\{?(\w+)/g)]
  return new Set(variables.map(([, name, exported]) => name ?? exported ?? ''))
}

function defaultOf(
  { default: value, kind }: JustParameter,
  earlier: string[],
  evaluate: string[],
): string | Fallback | undefined {
  if (value === null || (value === '' && kind !== 'singular')) return undefined
  if (typeof value === 'string') return value
  return (variableOf) => {
    const bashOf = (expression: Expression): string | undefined => {
      if (typeof expression === 'string') return shellWord(expression)
      const [operator, first = '', ...others] = expression
      if (operator === 'variable' && typeof first === 'string') {
        if (earlier.includes(first)) return `"$${variableOf(first)}"`
        return `"$(${[...evaluate, first].map(shellWord).join(' ')})"`
      }
      if (operator === 'evaluate' && typeof first === 'string') {
        return `"$(sh -c ${shellWord(first)})"`
      }
      if (operator === 'call') {
        return /^env/.test(String(first)) ? fromEnvironment(others) : undefined
      }
      const separator = operator === 'join' ? '/' : operator === 'concatenate' ? '' : undefined
      const parts = [first, ...others].map(bashOf)
      return separator === undefined || parts.includes(undefined)
        ? undefined
        : parts.join(separator)
    }
    const fromEnvironment = ([name, otherwise]: Expression[]): string | undefined => {
      if (typeof name !== 'string' || !/^[A-Za-z_]\w*$/.test(name)) return undefined
      if (otherwise === undefined) return `\${${name}?}`
      const fallback = bashOf(otherwise)
      return fallback && `\${${name}-${fallback}}`
    }
    return bashOf(value)
  }
}
