import { hashFile, hashOf } from '../../../base/hash.js'
import { expand } from '../../../policy/expand.js'
import { messageFileOf } from '../../body/hook-context.js'
import type { Hashes } from './fingerprint.js'
import type { Subject } from './subject.js'

/** All that a result depends on besides files, each part under the words that name it. */
export async function settingsOf({ call, secrets, run }: Subject): Promise<Hashes> {
  const { root, graph, code, config } = call
  const parts: [string, unknown][] = [
    ['the inputs', run.inputs],
    ['the config', config],
  ]
  const { environment } = run.identity
  if (environment !== undefined) parts.push(['the environment', environment])
  const message = call.hook && messageFileOf(call.hook)
  // One of `needs`, such as an install, is there for any message.
  const isNeed = run.inherited.parent?.needs?.includes(run.action.id)
  if (message && !isNeed) parts.push(['the message', hashFile(message)])
  for (const action of graph.reach(run.action)) {
    const { env, namesInFiles, secrets: granted } = await secrets.grantNow(action, environment)
    const inline = Object.values(action.steps ?? {}).map((step) => [step.cwd, step.env])
    const written = {
      ...run.inherited.env,
      ...action.env,
      cwd: action.cwd,
      steps: JSON.stringify(inline),
    }
    parts.push([action.source, [action, code.hashOf(action.id)]])
    for (const [name, value] of Object.entries(written)) {
      parts.push([`${name} of ${action.id}`, expand(value, root, env)])
    }
    for (const [name, value] of Object.entries(granted)) {
      parts.push([`the secret ${name} of ${action.id}`, value])
    }
    for (const name of namesInFiles) {
      parts.push([`${name} in the envFile of ${action.id}`, env[name]])
    }
  }
  return Object.fromEntries(parts.map(([name, value]) => [name, hashOf(JSON.stringify([value]))]))
}
