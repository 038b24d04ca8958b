// Answers a script's `confirm()`.
import { setTimeout as sleep } from 'node:timers/promises'
import { scriptIdOf } from '../../catalog/inline-steps.js'
import { cancelled } from '../../define/failure.js'
import { readInRun } from '../../policy/confirmation.js'
import { approveInRun } from '../admission/approve.js'
import type { Scope } from '../scope/scope.js'

/** What the script printed comes by another pipe than its question, and belongs above it. */
const OUTPUT_ARRIVES_MS = 50

/** Resolves on a yes, or where these inputs need none. */
export async function askInRun(scope: Scope, given: unknown, signal: AbortSignal): Promise<void> {
  const { call, host, shared, run, clock, output } = scope
  const { action, inputs, answers } = run
  const script = call.graph.get(scriptIdOf(action.id))
  const confirmation = readInRun(call.root, script, inputs, given)
  if (!confirmation) return
  await sleep(OUTPUT_ARRIVES_MS)
  if (signal.aborted) throw cancelled()
  await approveInRun(
    { ...call, redactor: shared.secrets.redactor },
    { host, signal, midway: { clock, output, answers } },
    { action, inputs, environment: run.identity.environment },
    confirmation,
  )
}
