import { scryptSync } from 'node:crypto'
import { hashFile, hashOf } from '../../../base/hash.js'
import { expand } from '../../../policy/expand.js'
import { parentRunOf } from '../../../policy/lineage.js'
import { messageFileOf } from '../../body/hook-context.js'
import type { Hashes } from './fingerprint.js'
import type { Subject } from './subject.js'

/**
 * All that a result depends on besides files, each part under the words that name it.
 * A secret whose source has not run, as for `--plan`, is taken to be as in `before`.
 */
export async function settingsOf(
  { call, secrets, run }: Subject,
  before: () => Hashes | undefined,
): Promise<Hashes> {
  const { root, graph, code, config } = call
  const parts: [string, unknown][] = [
    ['the inputs', run.inputs],
    ['the config', config],
  ]
  const { environment } = run.identity
  // An ops that a script starts has the variables of that script's environment.
  const around = environment ?? parentRunOf(call.shell)?.environment
  if (around !== undefined) parts.push(['the environment', around])
  const message = call.hook && messageFileOf(call.hook)
  // One of `needs`, such as an install, is there for any message.
  const isNeed = run.inherited.parent?.needs?.includes(run.action.id)
  if (message && !isNeed) parts.push(['the message', hashFile(message)])
  const fetched: Hashes = {}
  for (const action of graph.reach(run.action)) {
    const {
      env,
      namesInFiles,
      secrets: granted,
      toFetch,
    } = await secrets.grantNow(action, environment)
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
    for (const name of toFetch) {
      const [part, value] = [
        `the secret ${name} of ${action.id}`,
        secrets.valueOf(name, environment),
      ]
      // Whoever can read the cache may lack this secret, and must not find it by guessing.
      fetched[part] =
        value === undefined
          ? (before()?.[part] ?? '')
          : scryptSync(value, root + name, 16).toString('hex')
    }
    for (const name of namesInFiles) {
      parts.push([`${name} in the envFile of ${action.id}`, env[name]])
    }
  }
  return {
    ...Object.fromEntries(parts.map(([name, value]) => [name, hashOf(JSON.stringify([value]))])),
    ...fetched,
  }
}
