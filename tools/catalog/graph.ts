import { withoutUndefined } from '../base/json.js'
import type { Effect } from '../define/action.js'
import { CALLERS } from '../define/caller.js'
import type { Action } from './action.js'
import { alwaysChooses, environmentsThatAsk } from './environments.js'
import { inlineAction, isInline } from './inline-steps.js'
import type { FieldPath } from './problem.js'

/** Weakest first. */
export const EFFECTS: readonly Effect[] = ['read', 'write', 'destructive']

/** One way in which an action starts another. */
export interface Link {
  kind: 'needs' | 'calls' | 'uses'
  to: string
  /** Where the script says so. */
  path: FieldPath
}

export function linksOf(action: Action): Link[] {
  const listed = (['needs', 'calls'] as const).flatMap((kind) =>
    (action[kind] ?? []).map((to, index): Link => ({ kind, to, path: [kind, index] })),
  )
  const used = Object.entries(action.steps ?? {})
    .filter(([, step]) => !isInline(step))
    .map(([name, { uses }]): Link => ({
      kind: 'uses',
      to: uses,
      path: ['steps', name, 'uses'],
    }))
  return [...listed, ...used]
}

/** Actions as their scripts have them, and the links between them. */
export class Graph {
  private readonly byId: Map<string, Action>

  constructor(readonly actions: readonly Action[]) {
    const inline = actions.flatMap((action) =>
      Object.entries(action.steps ?? {})
        .filter(([, step]) => isInline(step))
        .map(([name, step]) => inlineAction(action, name, step)),
    )
    this.byId = new Map([...actions, ...inline].map((action) => [action.id, action]))
  }

  /** Also the action of an inline step. No link leads to one: it is part of its workflow. */
  find(id: string): Action | undefined {
    return this.byId.get(id)
  }

  /** For an id that a checked link names. */
  get(id: string): Action {
    const action = this.find(id)
    if (!action) throw new Error(`The graph has no action ${id}.`)
    return action
  }

  /** The action first, then all that it can start, however indirectly. */
  reach(action: Action): Action[] {
    const reached = new Set([this.find(action.id) ?? action])
    for (const each of reached) {
      for (const { to } of linksOf(each)) {
        const next = this.find(to)
        if (next) reached.add(next)
      }
    }
    return [...reached]
  }

  /** The action with the strongest effect, the approvals and the `callers` of all it reaches. */
  inherit(action: Action): Action {
    if (linksOf(action).length === 0) return action
    const reached = this.reach(action)
    // An environment asks once, where it is chosen.
    const asking = reached.slice(1).filter(alwaysChooses(action) ? asksItself : mayAsk)
    const gainsQuestion = !alwaysAsks(action) && !asksInRun(action) && asking.some(alwaysAsks)
    const isNarrowed = reached.some(({ callers }) => callers)
    return withoutUndefined({
      ...action,
      effect:
        EFFECTS.findLast((effect) => reached.some((each) => each.effect === effect)) ?? 'write',
      confirm: gainsQuestion ? true : action.confirm,
      confirmVia: asking.length > 0 ? asking.map(({ id }) => id) : undefined,
      callers: isNarrowed
        ? CALLERS.filter((caller) =>
            reached.every(({ callers }) => callers?.includes(caller) ?? true),
          )
        : undefined,
    })
  }
}

export function asksInRun({ confirm }: Pick<Action, 'confirm'>): boolean {
  return typeof confirm === 'object' && confirm.inRun === true
}

/** Before it starts, and whatever its inputs. */
export function alwaysAsks({ confirm }: Action): boolean {
  return typeof confirm === 'object'
    ? !confirm.inRun && Object.keys(confirm.when ?? {}).length === 0
    : confirm !== false
}

/** Whether some run of it, alone, would ask for approval. */
export function mayAsk(action: Action): boolean {
  return asksItself(action) || environmentsThatAsk(action).length > 0
}

function asksItself({ confirm, steps = {} }: Action): boolean {
  return confirm !== false || Object.values(steps).some((step) => step.confirm)
}
