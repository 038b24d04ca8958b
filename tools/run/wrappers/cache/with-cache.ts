import { isDeepStrictEqual } from 'node:util'
import { hashOf } from '../../../base/hash.js'
import type { Json } from '../../../base/json.js'
import { quoteAll } from '../../../base/text.js'
import { staysUp } from '../../../catalog/stays-up.js'
import type { Cache } from '../../../define/action.js'
import { CacheFiles } from '../../../state/cache-files.js'
import { succeeded, type Outcome } from '../../model/outcome.js'
import { handsDataOn } from '../../model/run.js'
import type { Wrapper } from '../../scope/scope.js'
import { keyOf } from './key.js'
import { madeByPrerequisites } from './prerequisites.js'
import { globsWithoutMatch, survey, type Hashes } from './survey.js'

interface Entry extends Hashes {
  runId: string
  time: number
  /** Of what the runs before it wrote without declaring it. */
  made: string
  /** Redacted. */
  data: Json
  /** Whether `data` differs from what the run gave. */
  masked: boolean
  cut: boolean
}

export const withCache: Wrapper = async (scope, next) => {
  const { call, run, output } = scope
  const { root } = call
  const { action, inputs } = run
  const cache = action.cache!
  const notCached = (reason: string): void => output.note(`not cached: ${reason}.`)
  const uncached = (reason: string): Promise<Outcome> => (notCached(reason), next(scope))
  if (staysUp(call.graph, action.id)) return uncached('it ends in services')
  const before = await survey(scope)
  // A glob that matches nothing is probably misspelt, and would keep the action from ever running.
  if (before.lacksFiles) return uncached('"cache.files" matches no file')

  const entries = new CacheFiles(root)
  // At most 256 entries for an action, however many different inputs it gets.
  const name = `result-${action.id}-${hashOf(JSON.stringify(inputs)).slice(0, 2)}`
  const key = await keyOf(scope)
  const made = await madeByPrerequisites(scope, before.declared)
  const entry = entries.read(name, key) as Entry | undefined
  if (entry?.files === before.files && entry.outputs === before.outputs && isFresh(entry, cache)) {
    if (entry.made !== made.hash) {
      output.note(`runs again: files have changed that ${made.by.join(' or ')} may have made.`)
    } else if (entry.masked && handsDataOn(run)) {
      output.note('runs again: its data holds a secret, which the cache does not keep.')
    } else {
      output.note(`cached: nothing has changed since the run ${entry.runId}.`)
      return { ...succeeded(entry.data), cut: entry.cut }
    }
  }

  const outcome = await next(scope)
  const { data, cut, error } = output.redactOutcome(outcome)
  // The steps that were kept from an earlier run saw the files as they were then.
  if (error || run.keptSteps) return outcome
  const { files, outputs, lacksOutputs } = await survey(scope)
  if (lacksOutputs) {
    notCached(`"cache.outputs" matches no file: ${quoteAll(cache.outputs ?? [])}`)
    return outcome
  }
  const unmatched = await globsWithoutMatch(root, cache.outputs)
  if (unmatched.length > 0) {
    output.note(`warning: nothing matches ${quoteAll(unmatched)} in "cache.outputs".`)
  }
  // If a file changed meanwhile, no one knows which version the result is of.
  if (files !== before.files) return outcome
  const masked = !isDeepStrictEqual(data, outcome.data)
  const kept = { runId: run.identity.runId, time: Date.now(), data, masked, cut }
  entries.write(name, { ...kept, files, outputs, made: made.hash } satisfies Entry, key)
  return outcome
}

function isFresh({ time }: Entry, { ttlMs }: Cache): boolean {
  const age = Date.now() - time
  return ttlMs === undefined || (age >= 0 && age < ttlMs)
}
