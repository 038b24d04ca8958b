import { allowedActions } from '../../../api/list.js'
import type { Action, Arg, Catalog } from '../../../catalog/action.js'
import { isSwitch, traitsOf } from '../../../catalog/input-types.js'
import { idFromTyped } from '../../../catalog/names.js'
import { CALLERS } from '../../../define/caller.js'
import { GIT_HOOKS } from '../../../define/git-hook.js'
import { SCRIPTS } from './scripts.js'

export interface Candidate {
  word: string
  description?: string
}

/** The shell knows best how to complete a file. */
export type Offer = Candidate[] | 'files'

export interface Repository extends Catalog {
  root: string
}

export type Values = (repository: Repository, typed: string) => Offer | Promise<Offer>

type Ids = (repository: Repository, typed: string) => Promise<Candidate[]>

export function oneOf(words: readonly (string | number | true | undefined)[]): Values {
  return () => words.map((word) => ({ word: String(word) }))
}

const files: Values = () => 'files'

/** Keeps the typed spelling, since `db:mi` must complete to `db:migrate`, not `db-migrate`. */
function ids(isWanted: (action: Action) => unknown, runnable = true, internal = false): Ids {
  return async ({ root, actions }, typed) => {
    // An action is offered once: by its id, or else by its first alias that fits.
    const nameOf = ({ id, aliases = [] }: Action): string | undefined =>
      [id, ...(runnable ? aliases : [])].find((name) => name.startsWith(idFromTyped(typed)))
    const matches = actions.filter(
      (each) => nameOf(each) && (internal || !each.internal) && isWanted(each),
    )
    return (runnable ? await allowedActions(root, matches, 'cli') : matches).map((action) => ({
      word: typed + nameOf(action)!.slice(typed.length),
      description: action.description,
    }))
  }
}

export const runnableIds = ids(() => true)
const anyId = ids(() => true, false)
const serviceId = ids(({ service, steps }) => service ?? steps)
/** An internal action runs as a part of another, and can be followed, stopped and restarted there. */
const partId = ids(({ service, steps }) => service ?? steps, false, true)
const loggedId = ids(() => true, false, true)

/** By a word of a command's usage, or by a flag. With the command's name before it, only there. */
export const VALUES: Record<string, Values> = {
  '<id>': anyId,
  'run <id>': runnableIds,
  'watch <id>': runnableIds,
  'service start <id>': serviceId,
  'service stop [id]': partId,
  'service restart <id>': partId,
  '<tool>': async ({ root, actions }) =>
    (await allowedActions(root, actions, 'agent')).map(({ toolName, description }) => ({
      word: toolName,
      description,
    })),
  '<client>': async () =>
    [...(await import('../../../adopt/mcp/clients.js')).CLIENTS.keys()].map((word) => ({ word })),
  '<requestId>': async ({ root }) =>
    (await (await import('../../../api/requests.js')).listRequests(root)).map((request) => ({
      word: request.requestId,
      description: request.actionId,
    })),
  '<hook>': oneOf(GIT_HOOKS),
  '<runId>': oneOf(['last']),
  'logs <runId>': async (repository, typed) => [
    { word: 'last' },
    ...(await loggedId(repository, typed)),
  ],
  '[shell]': oneOf([...SCRIPTS.keys()]),
  '[file]': files,
  '--inputs': files,
  '--action': anyId,
  '--caller': oneOf(CALLERS),
  '--environment': ({ config }) => Object.keys(config.environments ?? {}).map((word) => ({ word })),
  '--toolset': ({ config }) =>
    Object.entries(config.toolsets ?? {}).map(([word, { description }]) => ({ word, description })),
}

export function valuesOfInput(arg: Arg): Values {
  if (traitsOf(arg).isPath) return files
  return oneOf(isSwitch(arg) ? ['true', 'false'] : (arg.options ?? []))
}
