import { isRecord } from '../base/json.js'
import type { Action, Arg } from '../catalog/action.js'
import { argsFor } from '../catalog/environments.js'
import { traitsOf } from '../catalog/input-types.js'
import type { HarnessSchema } from './harness-schema.js'
import { describeLimits } from './input-limits.js'
import { describeApproval } from './policy-facts.js'
import { RESULT_TITLE, resultSchema } from './result-schema.js'

export interface ToolSpec {
  name: string
  description: string
  parameters: HarnessSchema
  output: HarnessSchema
}

export function toolSpec(action: Action): ToolSpec {
  const args = argsFor(action, 'agent')
  return {
    name: action.toolName,
    description: describeTool(action),
    parameters: {
      type: 'object',
      properties: Object.fromEntries(args.map((arg) => [arg.name, parameterSchema(arg)])),
      required: args.filter((arg) => arg.required).map((arg) => arg.name),
      additionalProperties: false,
    },
    output: resultSchema(action),
  }
}

/** Whether a value has the shape that `toolSpec` gives a tool of this name. */
export function isToolSpec(value: unknown, name: string): boolean {
  return (
    isRecord(value) &&
    Object.keys(value).sort().join() === 'description,name,output,parameters' &&
    value.name === name &&
    isRecord(value.output) &&
    value.output.title === RESULT_TITLE
  )
}

/** Harness has no field for these facts, and a model and a reviewer both need them. */
function describeTool(action: Action): string {
  const approval = describeApproval(action, 'agent')
  const facts = [
    `Effect: ${action.effect}.`,
    action.service && 'A service: the call returns once it is ready, and it runs until stopped.',
    approval && `Needs a person's approval: ${approval}.`,
    action.secrets.length > 0 && `Secrets, which ops supplies: ${action.secrets.join(', ')}.`,
  ]
  return `${action.description}\n${facts.filter(Boolean).join(' ')}`
}

function parameterSchema(arg: Arg): HarnessSchema {
  const value: HarnessSchema = { type: traitsOf(arg).json }
  if (arg.options) value.enum = arg.options

  const schema: HarnessSchema = arg.list ? { type: 'array', items: value } : value
  schema.description = describeParameter(arg)
  if (arg.default !== null) schema.default = arg.default
  return schema
}

function describeParameter(arg: Arg): string {
  const limits = describeLimits(arg)
  if (limits.length === 0) return arg.description
  return [asSentence(arg.description), ...(arg.list ? ['Each item:'] : []), ...limits].join(' ')
}

export function asSentence(text: string): string {
  return text.trimEnd().replace(/(?<=[^.!?。！？])$/, '.')
}
