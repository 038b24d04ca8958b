// An action's `environment` input, and what the config says of each value.
import { isRecord, withoutUndefined } from '../base/json.js'
import type { Caller } from '../define/caller.js'
import type { Config, EnvironmentConfig, SecretSources } from '../define/config.js'
import type { Action, Arg, EnvironmentPolicy } from './action.js'
import { traitsOf } from './input-types.js'
import { isNamed } from './secret-names.js'

export function environmentInput({ args }: Pick<Action, 'args'>): Arg | undefined {
  return args.find((arg) => traitsOf(arg).isEnvironment)
}

/** Whether no run of it is without an environment. */
export function alwaysChooses(action: Action): boolean {
  const input = environmentInput(action)
  return input !== undefined && (input.required || input.default !== null)
}

export function environmentNamed(config: Config, name: string | undefined): EnvironmentConfig {
  const { environments = {} } = config
  return name !== undefined && Object.hasOwn(environments, name) ? environments[name]! : {}
}

/** A script is loaded without the config, so its input gets its options only here. */
export function withEnvironments(action: Action, config: Config): Action {
  const input = environmentInput(action)
  if (!input) return action
  const options = input.options ?? Object.keys(config.environments ?? {})
  if (options.length === 0) return action
  const policyOf = (name: string): EnvironmentPolicy => {
    const { confirm, callers } = environmentNamed(config, name)
    return withoutUndefined({ confirm: confirm || undefined, callers })
  }
  return {
    ...action,
    args: action.args.map((arg) => (arg === input ? { ...arg, options } : arg)),
    environments: Object.fromEntries(options.map((name) => [name, policyOf(name)])),
  }
}

/** The environment that these inputs name, or else the default. */
export function environmentIn(action: Action, inputs: unknown): string | undefined {
  const input = environmentInput(action)
  if (!input) return undefined
  const isGiven = isRecord(inputs) && Object.hasOwn(inputs, input.name)
  const value = (isGiven ? inputs[input.name] : undefined) ?? input.default
  return input.options?.find((name) => name === value)
}

/** The inputs of a run that inherits an environment. What is no object stays, and is refused. */
export function inputsWithin<Inputs>(
  environment: string | undefined,
  action: Action,
  inputs: Inputs,
): Inputs {
  const input = environmentInput(action)
  const given: unknown = inputs ?? {}
  if (environment === undefined || !input || !isRecord(given)) return inputs
  const named = Object.hasOwn(given, input.name) ? given[input.name] : undefined
  return { ...given, [input.name]: named ?? environment } as Inputs
}

/** The command of each source that may run for an action, in whichever environment. */
export function secretCommandsOf({ secrets }: Action, config: Config): SecretSources[string][] {
  return [config, ...Object.values(config.environments ?? {})]
    .flatMap(({ secretSources = {} }) => Object.entries(secretSources))
    .filter(([name]) => isNamed(name, secrets))
    .map(([, command]) => command)
}

export function environmentsFor({ environments = {} }: Action, caller: Caller): string[] {
  return Object.keys(environments).filter(
    (name) => environments[name]!.callers?.includes(caller) ?? true,
  )
}

export function environmentsThatAsk({ environments = {} }: Action): string[] {
  return Object.keys(environments).filter((name) => environments[name]!.confirm)
}

/** The inputs as a caller is offered them: only with the environments that it may choose. */
export function argsFor(action: Action, caller: Caller): Arg[] {
  const input = environmentInput(action)
  if (!input) return action.args
  const options = environmentsFor(action, caller)
  const lacksDefault = input.default !== null && !options.includes(String(input.default))
  const offered = { ...input, options, ...(lacksDefault && { default: null, required: true }) }
  return action.args.map((arg) => (arg === input ? offered : arg))
}
