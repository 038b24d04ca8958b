import { hashOf } from '../../base/hash.js'
import type { Json } from '../../base/json.js'
import { sourceHash } from '../../catalog/script-store.js'
import type { Cache } from '../../define/action.js'
import { findFiles } from '../../policy/find-files.js'
import { CacheFiles } from '../../state/cache-files.js'
import { expand } from '../body/environment.js'
import type { Outcome } from '../body/read-outcome.js'
import { succeeded } from '../output/records.js'
import { staysUp } from '../../catalog/stays-up.js'
import type { Flow } from '../workflow/run-step.js'
import type { Body } from './wrappers.js'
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

export async function withCache(flow: Flow, cache: Cache, body: Body): Promise<Outcome> {
  const { trace, run, inputs, output } = flow
  const { root } = trace.store
  const uncached = (reason: string): Promise<Outcome> => {
    output.note(`not cached: ${reason}.`)
    return body()
  }
  if (staysUp(trace.graph, run.actionId)) return uncached('it ends in services')
  const before = await survey(flow, cache)
  // More likely a misspelt glob than a wish never to run again.
  if (before.isEmpty) return uncached('"cache.files" matches no file')

  const entries = new CacheFiles(root)
  // At most 256 entries for an action, however many different inputs it gets.
  const name = `result-${run.actionId}-${hashOf(JSON.stringify(inputs)).slice(0, 2)}`
  const key = keyOf(flow)
  const entry = entries.read(name, key) as Entry | undefined
  if (entry?.files === before.files && entry.outputs === before.outputs && isFresh(entry, cache)) {
    output.note(`cached: nothing has changed since the run ${entry.runId}.`)
    return { ...succeeded(entry.data), cut: entry.cut }
  }

  const outcome = await body()
  const { data, cut, error } = output.redactOutcome(outcome)
  if (error) return outcome
  const { files, outputs } = await survey(flow, cache)
  // If a file changed meanwhile, no one knows which version the result is of.
  if (files === before.files) {
    const time = Date.now()
    entries.write(name, { runId: run.runId, time, files, outputs, data, cut } satisfies Entry, key)
  }
  return outcome
}

async function survey(
  { trace, run }: Flow,
  cache: Cache,
): Promise<Pick<Entry, 'files' | 'outputs'> & { isEmpty: boolean }> {
  const { root } = trace.store
  const find = async (globs: readonly string[] = []): Promise<string[]> =>
    globs.length > 0 ? findFiles(root, globs) : []
  const [matches, outputs] = await Promise.all([find(cache.files), find(cache.outputs)])
  const written = new Set(outputs)
  const files = matches.filter((file) => !written.has(file))
  return {
    files: await fingerprint(root, files, run.signal),
    outputs: await fingerprint(root, outputs, run.signal),
    isEmpty: cache.files.length > 0 && matches.length === 0,
  }
}

/** The inputs, the config, and the source and `env` of the action and of all that it reaches. */
function keyOf({ trace, run, inputs }: Flow): string {
  const { graph, scripts, grants, config, store } = trace
  const reached = graph
    .reach(graph.get(run.actionId))
    .map((action) => [
      action,
      sourceHash(scripts.get(action.id)!),
      Object.entries({ ...run.env, ...action.env, '': action.cwd }).map(([name, value]) => [
        name,
        expand(value, store.root, grants.get(action.id)!.env),
      ]),
    ])
  return hashOf(JSON.stringify([inputs, config, reached]))
}

function isFresh({ time }: Entry, { ttlMs }: Cache): boolean {
  const age = Date.now() - time
  return ttlMs === undefined || (age >= 0 && age < ttlMs)
}
