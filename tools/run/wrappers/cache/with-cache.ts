import { isDeepStrictEqual } from 'node:util'
import { quoteAll } from '../../../base/text.js'
import { globsFor, inputFaultOf } from '../../../catalog/cache-globs.js'
import { staysUp } from '../../../catalog/stays-up.js'
import { succeeded, type Outcome } from '../../model/outcome.js'
import type { Scope, Wrapper } from '../../scope/scope.js'
import { digestOf } from './fingerprint.js'
import type { Subject } from './subject.js'
import { globsWithoutMatch, survey } from './survey.js'
import {
  changesIn,
  isHit,
  look,
  remember,
  whyUncacheable,
  type Entry,
  type Look,
} from './verdict.js'

export const withCache: Wrapper = async (scope, next) => {
  const { call, shared, run, output } = scope
  const uncached = (reason: string): Promise<Outcome> => {
    output.note(`not cached: ${reason}.`)
    return next(scope)
  }
  if (staysUp(call.graph, run.action.id)) return uncached('it ends in services')
  const obstacle = whyUncacheable(scope)
  if (obstacle) return uncached(obstacle)
  // A result is that of the files which its steps would see.
  await shared.staging?.hideUnstaged()
  const fault = inputFaultOf(run.action, run.inputs)
  if (fault) return uncached(fault)
  const { secrets, startedAt: since } = shared
  for (const action of call.graph.reach(run.action)) {
    await secrets.grantFetched(action, { ...run, host: scope.host })
  }
  const subject = { call, secrets, run, since }
  const seen = await look(subject)
  // A glob that matches nothing is probably misspelt, and would keep the action from ever running.
  if (seen.lacksFiles) return uncached('"cache.files" matches no file')

  const entry = call.force ? undefined : await findResult(scope, subject, seen)
  if (entry) return { ...succeeded(entry.data), cut: entry.cut }
  const outcome = await next(scope)
  // The steps that were kept from an earlier run saw the files as they were then.
  if (!outcome.error && !run.keptSteps) await keepResult(scope, subject, seen, outcome)
  return outcome
}

async function findResult(
  { host, run, output }: Scope,
  subject: Subject,
  seen: Look,
): Promise<Entry | undefined> {
  const { last, key, state } = seen
  if (last && isHit(subject, seen)) {
    output.note(`cached: nothing has changed since the run ${last.runId}.`)
    return last
  }
  // ops itself would write the files, and so get past the host's sandbox.
  if (run.action.cache?.restore && !host.confine) {
    const { findRestorable, restore } = await import('./restore.js')
    const stored = findRestorable(subject, seen)
    if (stored && (await restore(subject, seen, stored))) {
      output.note(`cached: restored the outputs of the run ${stored.about.entry.runId}.`)
      return stored.about.entry
    }
  }
  // These two causes are not in what the action declares, so no one would think of them.
  const isSurprise = (last?.key === key && last.masked) || Object.keys(state.made).length > 0
  if (last && isSurprise) output.note(`runs again: ${changesIn(subject, seen)[0]}.`)
  return undefined
}

async function keepResult(
  { call: { root }, run, output }: Scope,
  subject: Subject,
  { key, state }: Look,
  outcome: Outcome,
): Promise<void> {
  const cache = run.action.cache!
  const { data, cut, error } = output.redactOutcome(outcome)
  if (error) return
  const { files, outputs, lacksOutputs } = await survey(subject)
  const globs = globsFor(run.action, 'outputs', run.inputs)
  if (lacksOutputs) {
    return output.note(`not cached: "cache.outputs" matches no file: ${quoteAll(globs)}.`)
  }
  const unmatched = await globsWithoutMatch(root, globs)
  if (unmatched.length > 0) {
    output.note(`warning: nothing matches ${quoteAll(unmatched)} in "cache.outputs".`)
  }
  // If a file changed meanwhile, no one knows which version the result is of.
  if (digestOf(files) !== digestOf(state.files)) return

  const { runId } = run.identity
  const masked = !isDeepStrictEqual(data, outcome.data)
  const entry = { runId, time: Date.now(), key, outputs: digestOf(outputs), data, masked, cut }
  remember(subject, entry, { ...state, outputs })
  if (!cache.restore) return
  const { storeOutputs } = await import('../../../state/output-store.js')
  const fault = storeOutputs(root, key, Object.keys(outputs), { entry, outputs })
  if (fault) output.note(`warning: its outputs were not kept for a restore: ${fault}.`)
}
