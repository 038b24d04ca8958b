import type { Readiness } from '../../define/action.js'
import { runBody } from '../body/run-body.js'
import type { Outcome } from '../model/outcome.js'
import type { Scope } from '../scope/scope.js'
import { serve } from './serve.js'

export function runService(scope: Scope, ready: Readiness): Promise<Outcome> {
  const { output, announceReady } = scope
  return runBody(scope, {
    supervise: (plan) => serve(plan, ready, output, () => announceReady?.()),
  })
}
