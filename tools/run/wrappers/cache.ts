import { hashOf } from '../../base/hash.js'
import type { Json } from '../../base/json.js'
import { staysUp } from '../../catalog/stays-up.js'
import type { Cache } from '../../define/action.js'
import { expand } from '../../policy/expand.js'
import { findFiles } from '../../policy/find-files.js'
import { CacheFiles } from '../../state/cache-files.js'
import type { Outcome } from '../model/outcome.js'
import { succeeded } from '../model/outcome.js'
import type { Scope, Wrapper } from '../scope/scope.js'
import { fingerprint } from './fingerprint.js'

interface Entry {
  runId: string
  time: number
  files: string
  outputs: string
  /** Redacted. */
  data: Json
  cut: boolean
}

export const withCache: Wrapper = async (scope, next) => {
  const { call, run, output } = scope
  const { root } = call
  const { action, inputs } = run
  const cache = action.cache!
  const uncached = (reason: string): Promise<Outcome> => {
    output.note(`not cached: ${reason}.`)
    return next(scope)
  }
  if (staysUp(call.graph, action.id)) return uncached('it ends in services')
  const before = await survey(root, cache, run.signal)
  // A glob that matches nothing is probably misspelt, and would keep the action from ever running.
  if (before.isEmpty) return uncached('"cache.files" matches no file')

  const entries = new CacheFiles(root)
  // At most 256 entries for an action, however many different inputs it gets.
  const name = `result-${action.id}-${hashOf(JSON.stringify(inputs)).slice(0, 2)}`
  const key = await keyOf(scope)
  const entry = entries.read(name, key) as Entry | undefined
  if (entry?.files === before.files && entry.outputs === before.outputs && isFresh(entry, cache)) {
    output.note(`cached: nothing has changed since the run ${entry.runId}.`)
    return { ...succeeded(entry.data), cut: entry.cut }
  }

  const outcome = await next(scope)
  const { data, cut, error } = output.redactOutcome(outcome)
  if (error) return outcome
  const { files, outputs } = await survey(root, cache, run.signal)
  // If a file changed meanwhile, no one knows which version the result is of.
  if (files === before.files) {
    const time = Date.now()
    entries.write(
      name,
      { runId: run.identity.runId, time, files, outputs, data, cut } satisfies Entry,
      key,
    )
  }
  return outcome
}

async function survey(
  root: string,
  cache: Cache,
  signal: AbortSignal | undefined,
): Promise<Pick<Entry, 'files' | 'outputs'> & { isEmpty: boolean }> {
  const find = async (globs: readonly string[] = []): Promise<string[]> =>
    globs.length > 0 ? findFiles(root, globs) : []
  const [matches, outputs] = await Promise.all([find(cache.files), find(cache.outputs)])
  const written = new Set(outputs)
  const files = matches.filter((file) => !written.has(file))
  return {
    files: await fingerprint(root, files, signal),
    outputs: await fingerprint(root, outputs, signal),
    isEmpty: cache.files.length > 0 && matches.length === 0,
  }
}

/** The inputs, the config, and the source and `env` of the action and of all that it reaches. */
async function keyOf({ call, shared, run }: Scope): Promise<string> {
  const { root, graph, code, config } = call
  const reached = []
  for (const action of graph.reach(run.action)) {
    const { env } = await shared.secrets.grantNow(action)
    const written = Object.entries({ ...run.inherited.env, ...action.env, '': action.cwd })
    const expanded = written.map(([name, value]) => [name, expand(value, root, env)])
    reached.push([action, code.hashOf(action.id), expanded])
  }
  return hashOf(JSON.stringify([run.inputs, config, reached]))
}

function isFresh({ time }: Entry, { ttlMs }: Cache): boolean {
  const age = Date.now() - time
  return ttlMs === undefined || (age >= 0 && age < ttlMs)
}
