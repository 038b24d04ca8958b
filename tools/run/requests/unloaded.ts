// A server loads no code that has changed since it started, so such a call is judged by its spec.
import { environmentIn } from '../../catalog/environments.js'
import { Graph } from '../../catalog/graph.js'
import type { Result, ResultError } from '../../define/result.js'
import { grantAll } from '../../policy/grants.js'
import { requireGate } from '../admission/admit.js'
import { requireEnvironments } from '../admission/environment.js'
import { checkInputs } from '../admission/inputs.js'
import { findOffer } from '../admission/spec.js'
import { refuseAsRequest } from './make-request.js'
import { answerTo } from './repeat.js'
import type { Requester } from './requester.js'

/** Undefined for a call that would be refused whoever approved it. */
export async function requestUnloaded(
  root: string,
  asking: Omit<Requester, 'admitted'>,
  error: ResultError,
): Promise<Result | undefined> {
  const admitted = await admitBySpec(root, asking).catch(() => undefined)
  if (!admitted) return undefined
  const identity = {
    ...asking.identity,
    actionId: admitted.action.id,
    environment: admitted.environment,
  }
  const requester = { ...asking, admitted, identity, isUnpinned: true } as const
  const answer = await answerTo(requester, false)
  return typeof answer === 'object' ? answer : refuseAsRequest(requester, error, true)
}

async function admitBySpec(
  root: string,
  { call, host, identity }: Omit<Requester, 'admitted'>,
): Promise<Requester['admitted']> {
  const { spec, action } = findOffer(root, call)
  const { config } = spec
  const actions = new Graph(spec.actions).reach(action)
  const graph = new Graph(actions)
  await requireGate(root, actions, call, host, identity)
  const given = (await call.readInputs?.(action)) ?? { values: call.inputs }
  const inputs = await checkInputs(root, action, { ...given, byModel: true })
  requireEnvironments(identity, graph, action, inputs)
  const granted = await grantAll(
    root,
    { config, actions },
    undefined,
    environmentIn(action, inputs),
  )
  return { root, config, action, graph, inputs, ...granted }
}
