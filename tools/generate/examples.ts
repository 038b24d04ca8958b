import type { Action } from '../catalog/action.js'
import type { Example } from '../define/action.js'
import { commandFor } from './example-command.js'

export interface ShownExample extends Required<Example> {
  /** To type at the root. */
  command: string
}

export function examplesOf(action: Action): ShownExample[] {
  return (action.examples ?? []).map(({ description, inputs = {} }) => ({
    description,
    inputs,
    command: commandFor(action, inputs),
  }))
}
