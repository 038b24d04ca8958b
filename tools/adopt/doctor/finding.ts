import { someOf } from '../../base/text.js'
import type { Action } from '../../catalog/action.js'
import type { LoadedCatalog } from '../../catalog/load-catalog.js'

export interface Finding {
  /** `fail` is only for what an action of this repository needs. `skip` is for what none does. */
  status: 'ok' | 'skip' | 'warn' | 'fail'
  message: string
  fix?: string
}

export interface Repository extends LoadedCatalog {
  root: string
  /** The actions that can run on this machine: their `when` holds, and they are not only for CI. */
  runnable: Action[]
}

export type Check = (repository: Repository) => Finding[] | Promise<Finding[]>

export function neededBy(actions: readonly Action[]): string {
  if (actions.length === 0) return 'No action here needs it.'
  return `Needed by ${someOf(actions.map(({ id }) => id))}.`
}
