// A step with its own `command` or `run` is an action that only its workflow has.
import type { Action, Arg } from './action.js'
import { matrixVariable } from './names.js'
import type { Step } from './step.js'

/** No script's id has a dot, so this clashes with none. */
export function inlineId(workflowId: string, stepName: string): string {
  return `${workflowId}.${stepName}`
}

/** The id of the script that holds an action: the workflow's for an inline step, else its own. */
export function scriptIdOf(actionId: string): string {
  return actionId.split('.', 1)[0] ?? actionId
}

export function isInline({ command, run }: Step): boolean {
  return command !== undefined || run !== undefined
}

/** It has the workflow's inputs, secrets and effect. What goes around a run stays the workflow's. */
export function inlineAction(workflow: Action, name: string, step: Step): Action {
  const { description, category, command, toolName, source, effect, secrets, envFile } = workflow
  const { agentTool, callers, calls } = workflow
  const env = Object.entries(step.env ?? {}).map(([key, value]) => [key, withMatrixFromEnv(value)])
  return {
    ...{ description, category, command, toolName, source, effect, secrets, envFile },
    ...{ agentTool, callers, calls },
    id: step.uses,
    name: `${workflow.name}: ${name}`,
    exec: step.command,
    args: argsOf(workflow, step),
    cwd: withMatrixFromEnv(step.cwd ?? workflow.cwd),
    env: Object.fromEntries(env) as Action['env'],
    timeout: null,
    outputFormat: 'text',
    panelEntry: false,
    confirm: false,
  }
}

/** A list that `staged` names need not be declared. A command string sees the first as `"$@"`. */
function argsOf({ args }: Action, { staged = {} }: Step): Arg[] {
  const hasRest = args.some(({ rest }) => rest)
  const lists = Object.keys(staged)
    .filter((name) => !args.some((arg) => arg.name === name))
    .map((name, index): Arg => ({
      ...{ name, type: 'path', description: 'Staged files', required: false, default: null },
      ...{ list: true, rest: index === 0 && !hasRest },
    }))
  return [...args, ...lists]
}

/** Through the variable, so that a value which holds `${...}` is not expanded in its turn. */
function withMatrixFromEnv(text: string): string {
  return text.replace(/\$\{matrix\.(\w+)\}/g, (_, key: string) => `\${env:${matrixVariable(key)}}`)
}
