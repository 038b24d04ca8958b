// Whether a run can be skipped, and if not, what has changed.
import { hashOf } from '../../../base/hash.js'
import type { Json } from '../../../base/json.js'
import { visible } from '../../../base/visible.js'
import { hasStagedStep } from '../../../catalog/step.js'
import type { Cache } from '../../../define/action.js'
import { CacheFiles } from '../../../state/cache-files.js'
import { handsDataOn } from '../../model/run.js'
import { digestOf, type Hashes } from './fingerprint.js'
import { madeByPrerequisites } from './prerequisites.js'
import { settingsOf } from './settings.js'
import type { Subject } from './subject.js'
import { survey } from './survey.js'

const SLOTS_TRIED = 6

/** All that a result depends on, and what it made. */
export interface State {
  settings: Hashes
  files: Hashes
  /** What the runs before it wrote without declaring it. */
  made: Hashes
  outputs: Hashes
}

export interface Entry {
  runId: string
  time: number
  /** Of the state but for its outputs. */
  key: string
  outputs: string
  /** Redacted. */
  data: Json
  /** Whether `data` differs from what the run gave. */
  masked: boolean
  cut: boolean
}

export interface Look {
  state: State
  key: string
  /** Its `files` match nothing. */
  lacksFiles: boolean
  /** The last result for these inputs. */
  last: Entry | undefined
}

export async function look(subject: Subject): Promise<Look> {
  const { files, outputs, lacksFiles } = await survey(subject)
  const settings = await settingsOf(subject, () => lastState(subject)?.settings)
  const made = await madeByPrerequisites(subject, { ...files, ...outputs })
  const key = hashOf([settings, files, made].map(digestOf).join())
  const last = slotOf(subject).last
  return { state: { settings, files, made, outputs }, key, lacksFiles, last }
}

/** Why no result can stand for this run, whatever its inputs and files. */
export function whyUncacheable({ call, run }: Pick<Subject, 'call' | 'run'>): string | undefined {
  const reached = call.graph.reach(run.action)
  if (reached.some(hasStagedStep)) return 'it works on staged files'
  // The key has one environment, so it cannot stand for runs that choose their own.
  const chooses =
    run.identity.environment === undefined &&
    reached.slice(1).some(({ environments }) => environments)
  return chooses ? 'what it starts chooses an environment' : undefined
}

/** Why an entry that has the right key cannot stand for this run, if it cannot. */
export function faultOf({ run }: Subject, entry: Entry): string | undefined {
  if (!isFresh(entry, run.action.cache!)) return 'its result is older than "ttlMs"'
  if (entry.masked && handsDataOn(run)) {
    return 'its data holds a secret, which the cache does not keep'
  }
  return undefined
}

export function isHit(subject: Subject, { key, state, last }: Look): boolean {
  return last?.key === key && last.outputs === digestOf(state.outputs) && !faultOf(subject, last)
}

/** The state is a file of its own, since it is large and only a miss reads it. */
export function remember(subject: Subject, entry: Entry, state: State): void {
  const files = new CacheFiles(subject.call.root)
  const { name, owner } = slotOf(subject)
  files.write(`state-${name}`, state, owner)
  files.write(`result-${name}`, { owner, entry })
}

export function lastState(subject: Subject): State | undefined {
  const { name, owner } = slotOf(subject)
  return new CacheFiles(subject.call.root).read(`state-${name}`, owner) as State | undefined
}

/** Each difference from the last result, as a few words. */
export function changesIn(subject: Subject, { state, last }: Look): string[] {
  const before = lastState(subject)
  if (!last || !before) return ['no result is kept for these inputs']
  const changes = (['settings', 'files', 'made', 'outputs'] as const).flatMap((part) => {
    const [then, now] = [before[part], state[part]]
    const names = [...new Set([...Object.keys(then), ...Object.keys(now)])]
    return names
      .filter((name) => then[name] !== now[name])
      .map((name) => {
        const how = !(name in then) ? 'is new' : name in now ? 'has changed' : 'is gone'
        return `${part === 'outputs' ? 'the output ' : ''}${visible(name)} ${how}`
      })
  })
  return changes.length > 0 ? changes : [faultOf(subject, last) ?? 'its result is damaged']
}

/**
 * The name under which the last result for these inputs is, or may be, kept. An action has at most
 * 4,096, however many different inputs it gets. Two runs of a matrix often want the same one, so
 * each tries several.
 */
function slotOf({ call, run }: Subject): { name: string; owner: string; last?: Entry } {
  const files = new CacheFiles(call.root)
  const owner = hashOf(JSON.stringify(run.inputs) + (run.identity.environment ?? ''))
  const names = owner
    .match(/.../g)!
    .slice(0, SLOTS_TRIED)
    .map((part) => `${run.action.id}-${part}`)
  let free: string | undefined
  for (const name of names) {
    const kept = files.read(`result-${name}`) as { owner: string; entry: Entry } | undefined
    if (kept?.owner === owner) return { name, owner, last: kept.entry }
    if (!kept) free ??= name
  }
  return { name: free ?? names[0]!, owner }
}

function isFresh({ time }: Entry, { ttlMs }: Cache): boolean {
  const age = Date.now() - time
  return ttlMs === undefined || (age >= 0 && age < ttlMs)
}
