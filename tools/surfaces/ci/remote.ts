import { invokeRemotely } from '../../api/dispatch.js'
import type { GivenInputs } from '../../api/inputs.js'
import type { Call } from '../../api/invoke.js'
import { visible } from '../../base/visible.js'
import type { Action } from '../../catalog/action.js'
import type { ScriptStore } from '../../catalog/script-store.js'
import { EXIT_CODES } from '../../define/result.js'
import { interruptSignal } from '../cli/interrupts.js'
import { complain, print, printJson } from '../cli/output.js'
import { UsageError } from '../cli/usage-error.js'
import { describeData } from './report.js'

const FLUSH_MS = 200

/** `ops run --remote`. Resolves to the exit code. */
export async function runRemotely(
  store: ScriptStore,
  call: Call,
  { json, plan }: { json?: boolean; plan?: boolean },
): Promise<number> {
  if (call.detach) throw new UsageError('A service starts on this machine. Leave out --remote.')
  if (plan || call.resume !== undefined) {
    throw new UsageError('--remote does not go with --plan or --resume. Leave one out.')
  }
  const signal = interruptSignal()
  // Octokit may be waiting out a rate limit, which nothing can cut short.
  signal.addEventListener('abort', () => {
    setTimeout(() => process.exit(EXIT_CODES.CANCELLED), FLUSH_MS).unref()
  })
  const readInputs = async (action: Action): Promise<GivenInputs> => {
    const given = (await call.readInputs?.(action)) ?? { values: call.inputs }
    if (given.allFiles) {
      throw new UsageError('--remote does not go with --all-files. Leave one out.')
    }
    return given
  }
  const result = await invokeRemotely(store, {
    ...call,
    readInputs,
    signal,
    onStart: (ref, url) => complain(`Running the branch ${ref} as GitHub has it: ${url}`),
    onStatus: (status) =>
      complain(status === 'waiting' ? 'waiting for its environment' : status.replace('_', ' ')),
    onOutput({ log, unshown, warning }) {
      if (warning) complain(warning)
      if (json) return
      if (log) print(log.replace(/\n$/, ''))
      if (unshown !== undefined) {
        print(describeData({ data: unshown }).split('\n').map(visible).join('\n'))
      }
    },
  })
  if (json) printJson(result)
  else if (result.error) complain(result.error.message)
  else print(`${result.actionId} succeeded on GitHub.`)
  return result.error ? EXIT_CODES[result.error.code] : 0
}
