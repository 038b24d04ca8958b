import { invoke } from '../../../api/invoke.js'
import { EXIT_CODES } from '../../../define/result.js'
import { interruptSignal } from '../interrupts.js'
import { openStore } from '../open-store.js'
import { print } from '../output.js'
import { parseJsonInputs, readJsonInputs } from '../read-json.js'

export async function call({ tool, json = '' }: { tool: string; json?: string }): Promise<number> {
  // Read early, so that a refused call's record has its inputs. A syntax error is reported only
  // after the gate, like any other fault in the inputs.
  const reading = json === '-' ? readJsonInputs(json) : parseJsonInputs(json, 'the argument')
  const store = openStore()
  const result = await invoke(store, {
    id: tool,
    byToolName: true,
    caller: 'agent',
    inputs: await reading.catch(() => undefined),
    readInputs: async () => ({ values: await reading }),
    sessionId: process.env.OPS_SESSION || undefined,
    signal: interruptSignal(),
  })
  print(JSON.stringify(result))
  return result.error ? EXIT_CODES[result.error.code] : 0
}
