// The holder's side of a restart. It has the true inputs and secrets, so none need be stored.
import { anySignal } from '../../base/signals.js'
import type { Caller } from '../../define/caller.js'
import type { Outcome } from '../model/outcome.js'
import { idOfNeed, withRun, type Body, type Scope } from '../scope/scope.js'

/** Runs the body of a service, and runs it again, as part of the same run, after each `restart()`. */
export class Restartable {
  private attempt = new AbortController()

  restart(by: Caller): void {
    this.attempt.abort(by)
  }

  async run(first: Scope, body: Body): Promise<Outcome> {
    const { run, output } = first
    for (let scope = first; ; scope = withNeedsForgotten(first)) {
      const { signal } = this.attempt
      const outcome = await body(withRun(scope, { signal: anySignal(run.signal, signal) }))
      if (!signal.aborted || run.signal?.aborted) return outcome
      this.attempt = new AbortController()
      output.note(`restarting ${run.action.id}, as asked from ${signal.reason as Caller}.`)
    }
  }
}

/** As in any start, a build that it needs runs first, and a service that is up is left alone. */
function withNeedsForgotten(scope: Scope): Scope {
  const { call, shared } = scope
  const needs = new Map(
    [...shared.needs].filter(([key]) => call.graph.find(idOfNeed(key))?.service),
  )
  return { ...scope, shared: { ...shared, needs } }
}
