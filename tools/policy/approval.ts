import type { Json } from '../base/json.js'
import { identityOf } from '../base/resolve-path.js'
import { visible } from '../base/visible.js'
import type { Action } from '../catalog/action.js'
import { asksInRun } from '../catalog/graph.js'
import { traitsOf } from '../catalog/input-types.js'
import { Failure } from '../define/failure.js'
import type { InputScalar, InputValues } from '../define/inputs.js'
import type { Redactor } from './redaction/redactor.js'

export const LONGEST_VALUE = 4000

/** The action's own question before it starts, or undefined if these inputs need none then. */
export function questionFor(root: string, action: Action, inputs: InputValues): string | undefined {
  return asksInRun(action) ? undefined : declaredQuestion(root, action, inputs)
}

/** What `confirm()` asks if it is given no question, or undefined if these inputs need none. */
export function inRunQuestionFor(
  root: string,
  action: Action,
  inputs: InputValues,
): string | undefined {
  return asksInRun(action) ? declaredQuestion(root, action, inputs) : undefined
}

export function declined({ id }: Action, isInRun: boolean): Failure {
  const outcome = isInRun ? 'stopped at its question' : 'not run'
  return new Failure(
    'DENIED',
    `${id} was not approved, so it was ${outcome}. Do not try again unless asked to.`,
  )
}

/** Whether a message tells of a no, since a refusal by the gate has the same code. */
export function tellsOfNo(message: string): boolean {
  return message.includes(' was not approved, so it was ')
}

function declaredQuestion(
  root: string,
  { id, confirm, args }: Action,
  inputs: InputValues,
): string | undefined {
  if (confirm === false) return undefined
  const { question, when = {} } = typeof confirm === 'object' ? confirm : { question: confirm }
  const applies = Object.entries(when).every(([name, values]) => {
    const isPath = args.some((arg) => arg.name === name && traitsOf(arg).isPath)
    const plain = (value: InputScalar): InputScalar =>
      isPath ? identityOf(root, String(value)) : value
    const guarded = new Set(values.map(plain))
    return [inputs[name] ?? []].flat().some((value) => guarded.has(plain(value)))
  })
  if (!applies) return undefined
  return typeof question === 'string'
    ? question
    : `${asksInRun({ confirm }) ? 'Go on with' : 'Run'} ${id}?`
}

/** The question of the environment that a run chooses. One that is inherited has been approved. */
export function questionOfEnvironment(action: Action, name: string): string | undefined {
  const confirm = action.environments?.[name]?.confirm
  if (!confirm) return undefined
  return confirm === true ? `Run ${action.id} in the environment ${name}?` : `${name}: ${confirm}`
}

/** Nothing in a name, an input or a question can start a line of its own, or hide. */
export function approvalText(
  action: Action,
  inputs: Json,
  questions: readonly string[],
  environment?: string,
): string {
  const inputLines = Object.entries(inputs ?? {}).map(([name, value]) => {
    const text = JSON.stringify(value)
    const left = text.length - LONGEST_VALUE
    return `  ${name}: ${left > 0 ? `${text.slice(0, LONGEST_VALUE)} [and ${left} more characters]` : text}`
  })
  const where = environment === undefined ? '' : `, environment: ${environment}`
  const title = `${action.name} (${action.id}), effect: ${action.effect}${where}`
  return [title, ...inputLines, ...questions].map(visible).join('\n')
}

/** Code as a person is to approve it. A mask may cover a command, so it is pointed out. */
export function maskedCode(lines: readonly string[], redactor: Redactor): string[] {
  const text = lines.join('\n')
  const masked = redactor.text(text)
  const note = masked === text ? [] : ['[*** hides what looks secret: read the file]']
  return [...masked.split('\n').map(visible), ...note]
}
