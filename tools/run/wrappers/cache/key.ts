import { hashOf } from '../../../base/hash.js'
import { expand } from '../../../policy/expand.js'
import type { Scope } from '../../scope/scope.js'

/** The inputs, the config, and the source, `env` and dotenv values of all that the action reaches. */
export async function keyOf({ call, shared, run }: Scope): Promise<string> {
  const { root, graph, code, config } = call
  const reached = []
  for (const action of graph.reach(run.action)) {
    const { env, namesInFiles } = await shared.secrets.grantNow(action)
    const written = Object.entries({ ...run.inherited.env, ...action.env, '': action.cwd })
    const expanded = written.map(([name, value]) => [name, expand(value, root, env)])
    const fromFiles = namesInFiles.toSorted().map((name) => [name, env[name]])
    reached.push([action, code.hashOf(action.id), expanded, fromFiles])
  }
  return hashOf(JSON.stringify([run.inputs, config, reached]))
}
