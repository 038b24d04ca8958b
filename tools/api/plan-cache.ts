// What the cache would do for each run of a plan whose inputs are known beforehand.
import type { Action } from '../catalog/action.js'
import { inputFaultOf } from '../catalog/cache-globs.js'
import { environmentIn, inputsWithin } from '../catalog/environments.js'
import { combinationsOf, matrixText } from '../catalog/matrix.js'
import { COMPUTED, inRunOrder } from '../catalog/step.js'
import type { InputValues } from '../define/inputs.js'
import { checkInputs } from '../run/admission/inputs.js'
import type { AdmittedCall } from '../run/model/call.js'
import { readsDataOf, waitedForBy, type Inherited } from '../run/model/run.js'
import { CallSecrets } from '../run/scope/call-secrets.js'
import { prerequisitesOf } from '../run/wrappers/cache/prerequisites.js'
import { findRestorable } from '../run/wrappers/cache/restore.js'
import type { Subject } from '../run/wrappers/cache/subject.js'
import { changesIn, isHit, look, whyUncacheable } from '../run/wrappers/cache/verdict.js'

export interface PlannedCache {
  status: 'hit' | 'restore' | 'miss'
  /** For a miss, what has changed since the last result. */
  changes: string[]
  /** Ids that run first and may write what it depends on, so that `status` may not hold. */
  unlessChangedBy: string[]
}

/** By action id. The runs of a matrix count together; of other runs of one action, the first. */
export async function planCache(admitted: AdmittedCall): Promise<Map<string, PlannedCache>> {
  const call = { ...admitted, approvals: new Map() }
  const { root, graph } = call
  const secrets = new CallSecrets(call)
  const planned = new Map<string, PlannedCache>()
  const visited = new Set<Action>()

  const visit = async (run: Subject['run'], label?: string): Promise<void> => {
    const { action, inherited } = run
    if (visited.has(action) && label === undefined) return
    visited.add(action)
    const visitChild = async (
      id: string,
      values: InputValues,
      name?: string,
      label?: string,
    ): Promise<void> => {
      const child = graph.get(id)
      const { environment: outer } = run.identity
      const given = inputsWithin(outer, child, values)
      const identity = { environment: outer ?? environmentIn(child, given) }
      const inputs = await checkInputs(root, child, {
        values: given,
        byPerson: call.byPerson,
      }).catch(() => undefined)
      const env = name === undefined ? undefined : { ...inherited.env, ...action.env }
      const around: Inherited = {
        parent: action,
        env,
        waitedFor: waitedForBy(run, id, name),
        ignoresData: !readsDataOf(run, id, name),
      }
      if (inputs) await visit({ action: child, inputs, identity, inherited: around }, label)
    }
    for (const id of action.needs ?? []) await visitChild(id, {})
    if (action.cache) {
      const verdict = await judge({ call, secrets, run, since: Infinity }, planned)
      planned.set(
        action.id,
        label === undefined ? verdict : joined(planned.get(action.id), verdict, label),
      )
    }
    for (const [name, { uses, with: values = {}, matrix, staged }] of inRunOrder(
      action.steps ?? {},
    )) {
      if (values === COMPUTED || matrix === COMPUTED || staged) continue
      if (!matrix) await visitChild(uses, values, name)
      for (const combination of matrix ? combinationsOf(matrix) : []) {
        const named = Object.entries(combination).filter(([key]) =>
          graph.get(uses).args.some((arg) => arg.name === key),
        )
        const given = { ...Object.fromEntries(named), ...values } as InputValues
        await visitChild(uses, given, name, Object.values(combination).map(matrixText).join(', '))
      }
    }
  }
  const top = {
    action: graph.get(call.action.id),
    inputs: call.inputs,
    identity: { environment: call.environment },
  }
  await visit({ ...top, inherited: { ignoresData: true } })
  return planned
}

/** A matrix misses if one of its runs does, and each change names its run. */
function joined(
  earlier: PlannedCache | undefined,
  next: PlannedCache,
  label: string,
): PlannedCache {
  const statuses = [earlier?.status, next.status]
  return {
    status: (['miss', 'restore'] as const).find((status) => statuses.includes(status)) ?? 'hit',
    changes: [...(earlier?.changes ?? []), ...next.changes.map((change) => `[${label}] ${change}`)],
    unlessChangedBy: next.unlessChangedBy,
  }
}

async function judge(subject: Subject, earlier: Map<string, PlannedCache>): Promise<PlannedCache> {
  const miss = (...changes: string[]): PlannedCache => ({
    status: 'miss',
    changes,
    unlessChangedBy: [],
  })
  if (subject.call.force) return miss('--force is given')
  const fault = whyUncacheable(subject) ?? inputFaultOf(subject.run.action, subject.run.inputs)
  if (fault) return miss(fault)
  const seen = await look(subject)
  if (seen.lacksFiles) return miss('"cache.files" matches no file')
  const status = isHit(subject, seen)
    ? 'hit'
    : subject.run.action.cache?.restore && findRestorable(subject, seen) && 'restore'
  const unlessChangedBy = prerequisitesOf(subject)
    .filter(
      ({ id, effect, service }) =>
        effect !== 'read' && !service && earlier.get(id)?.status !== 'hit',
    )
    .map(({ id }) => id)
  for (const action of subject.call.graph.reach(subject.run.action)) {
    const { toFetch } = await subject.secrets.grantNow(action, subject.run.identity.environment)
    const sources = toFetch.map((name) => `the source of ${name}`)
    unlessChangedBy.push(...sources.filter((each) => !unlessChangedBy.includes(each)))
  }
  if (status) return { status, changes: [], unlessChangedBy }
  return { ...miss(), changes: changesIn(subject, seen), unlessChangedBy }
}
