import type { Channel } from '../channel.js'
import { apiUrl } from '../installation.js'
import type { WorkerMessage } from '../protocol.js'
import { outcomeOfRun } from './raw-outcome.js'
import { replay } from './replay.js'
import { setUpShell, zx } from './shell.js'
import { Commands } from './zx-failures.js'

const URL = 'file:///warm-up.ts'
const SOURCE_MAP = JSON.stringify({ version: 3, sources: [URL], mappings: 'AAAA;AACA,gBAAgB' })
const CODE = `import { defineAction } from 'ops-as-code'
export default defineAction({ run: ({ $ }) => $\`:\` })
//# sourceMappingURL=data:application/json;base64,`

interface Script {
  default: { run(context: { $: unknown }): unknown }
}

/**
 * Runs a script of our own while no one is waiting, since code is slow the first time that it runs.
 */
export async function warmUp(channel: Channel<WorkerMessage>): Promise<void> {
  const commands = new Commands()
  const run = async (): Promise<void> => {
    setUpShell(false, commands, new Set())
    const modules = {
      [URL]: { code: CODE + btoa(SOURCE_MAP), imports: { 'ops-as-code': apiUrl() } },
    }
    const script = (await replay({ entry: URL, modules })) as Script
    // With no variables, bash reads no file of the user's.
    const context = { $: zx.$({ env: {}, quiet: true }) }
    await script.default.run(context)
    // The first command used up its pipes. This one leaves some in stock for the real script.
    await script.default.run(context)
  }
  await outcomeOfRun(run, commands, '/', () => {})
  await channel.send({ type: 'warm' })
}
