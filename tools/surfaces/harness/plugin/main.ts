import { dshHolding, versionWarning } from '../../../adopt/find-dsh.js'
import { AgentServer } from '../../../api/agent/agent-server.js'
import type { PluginConfig } from '../config.js'
import { slashCommand } from '../slash/command.js'
import type { Host } from './host.js'
import { pinAtStart, pinSinceStart } from './pins.js'
import { offerTools } from './tools.js'
import { warn } from './warn.js'

/** After the guidance of Harness's own tools. */
const INSTRUCTIONS_ORDER = 190

export { pinAtStart }

/** Runs inside dsh's process. `harness/index.js` calls it, and catches what it throws. */
export async function mount(host: Host, config: PluginConfig): Promise<void> {
  const warning = versionWarning(dshHolding(process.argv[1]))
  if (warning) warn(warning)

  const { root, toolset, trustWorktree } = config
  const mayBePreset = toolset !== undefined && host.get('agentPresets') !== undefined
  const pin = mayBePreset ? pinSinceStart(root) : pinAtStart(root)
  const server = new AgentServer(root, { toolset, trustWorktree: trustWorktree === true, pin })
  const unloaded = new AbortController()
  host.effect(() => () => {
    unloaded.abort()
    return server.close().catch(warn)
  })

  host.inject(['commands'], ({ commands }) => {
    warnIfThrows(() => commands.register(slashCommand(host, server, unloaded.signal)))
  })
  host.inject(['connection', 'webServer'], (web) =>
    import('../tab/route.js')
      .then(({ serveTab }) => serveTab(web, server, trustWorktree !== true))
      .catch(warn),
  )
  if (toolset !== undefined) {
    host.inject(['systemPrompt'], ({ systemPrompt }) => {
      warnIfThrows(() => {
        // The text goes in as a variable: in a section itself, a {{word}} would fail every turn.
        systemPrompt.variable('ops_toolset', () => warnIfThrows(() => server.instructions()) ?? '')
        systemPrompt.section({ name: 'ops', order: INSTRUCTIONS_ORDER, text: '{{ops_toolset}}' })
      })
    })
  }
  await offerTools(host, server)
}

function warnIfThrows<Value>(work: () => Value): Value | undefined {
  try {
    return work()
  } catch (error) {
    warn(error)
    return undefined
  }
}
