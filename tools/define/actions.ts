/** The repository's actions and their inputs, filled in by `.ops/generated/actions.d.ts`. */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type
export interface Actions {}

/** The `data` of each action that has an `outputSchema`, filled in by the same file. */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type
export interface ActionOutputs {}

/** The names of the config's `environments`, as keys. The same file fills them in. */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type
export interface Environments {}

/** Any text, until the generated types are there. */
export type EnvironmentName = [keyof Environments] extends [never] ? string : keyof Environments

/** Any text, until the generated types are there. */
export type ActionId = [keyof Actions] extends [never] ? string : keyof Actions

export type InputsOf<Id> = Id extends keyof Actions ? Actions[Id] : Record<string, unknown>

/** The inputs may be left out when none is required. */
export type InputsArgument<Id> =
  Record<never, never> extends InputsOf<Id> ? [inputs?: InputsOf<Id>] : [inputs: InputsOf<Id>]

/** With one conditional signature, a script's own stand-in for `runAction` would not fit. */
export interface RunAction {
  <Id extends keyof ActionOutputs>(
    id: Id,
    ...inputs: InputsArgument<Id>
  ): Promise<ActionOutputs[Id]>
  <Id extends ActionId>(id: Id, ...inputs: InputsArgument<Id>): Promise<unknown>
}
