import type { AgentServer } from '../../../api/agent/agent-server.js'
import { allowedActions } from '../../../api/list.js'
import { readGeneratedCatalog } from '../../../catalog/generated-catalog.js'
import { unreadable, type Listing } from '../../panel/host.js'
import { Panel } from '../../panel/panel.js'
import { askBetweenTurns } from '../plugin/approvers.js'
import { callFrom } from '../plugin/call.js'
import type { Agent, Host } from '../plugin/host.js'

const MOST_PANELS = 20

/** A panel for each conversation, which sees only that conversation's runs. */
export class Panels {
  private readonly panels = new Map<string, Panel>()
  private readonly stopWatching: () => void

  constructor(
    private readonly host: Host,
    private readonly server: AgentServer,
  ) {
    this.stopWatching = server.onChange(() => {
      for (const panel of this.panels.values()) panel.catalogChanged()
    })
  }

  has(sessionId: string): boolean {
    return this.panels.has(sessionId)
  }

  of(agent: Agent): Panel {
    const { id } = agent.session.header
    const panel = this.panels.get(id) ?? this.create(agent)
    this.panels.delete(id)
    const [idle] = [...this.panels].find(([, other]) => other.running === 0) ?? []
    if (idle !== undefined && this.panels.size >= MOST_PANELS) this.panels.delete(idle)
    this.panels.set(id, panel)
    return panel
  }

  async close(): Promise<void> {
    this.stopWatching()
    await Promise.all([...this.panels.values()].map((panel) => panel.close()))
  }

  private create(first: Agent): Panel {
    const { host, server } = this
    const { id: sessionId, createdAt } = first.session.header
    // A conversation that was resumed has a new agent, and only that one can ask.
    const agentNow = (): Agent => host.get('agents')?.get(sessionId) ?? first
    return new Panel({
      root: server.root,
      listing: () => generatedListing(server.root).catch(unreadable),
      scope: { sessionId, since: createdAt },
      // Harness asks, not the page: an agent that can send this request could answer the page too.
      approve: (request) => askBetweenTurns(host, agentNow())?.(request) ?? 'unavailable',
      invoke: ({ id, ...call }) =>
        callFrom(host, server, { ...call, name: id, caller: 'panel', agent: agentNow() }),
    })
  }
}

/** Reading the generated files runs no script that the model may have edited. */
async function generatedListing(root: string): Promise<Listing> {
  const { actions } = readGeneratedCatalog(root)
  return { actions: await allowedActions(root, actions, 'panel'), broken: [] }
}
