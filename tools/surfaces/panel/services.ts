import type { Actor } from '../../api/actor.js'
import { findServices, stopServices, type RunningService } from '../../api/services.js'
import { quote } from '../../base/text.js'
import { Failure } from '../../define/failure.js'
import type { ServiceView } from './protocol.js'

const POLL_MS = 500

/** The services that a panel shows. Other processes start and stop them too, so it has to look. */
export class Services {
  private readonly actor: Actor
  private lastSeen = '[]'

  constructor(
    private readonly root: string,
    /** Only this conversation's, if given. */
    sessionId: string | undefined,
    private readonly changed: () => void,
  ) {
    this.actor = { caller: 'panel', sessionId: sessionId ?? null }
  }

  /** Looks only for as long as a page waits. */
  async watchDuring(waiting: Promise<void>): Promise<void> {
    const timer = setInterval(() => this.look(), POLL_MS).unref()
    await waiting.finally(() => clearInterval(timer))
  }

  look(): ServiceView[] {
    const views = this.visible().map(({ id, status, startedAt }) => ({
      id,
      state: status,
      startedAt: Date.parse(startedAt),
    }))
    const seen = JSON.stringify(views)
    if (seen !== this.lastSeen) this.changed()
    this.lastSeen = seen
    return views
  }

  async stop(id: string): Promise<void> {
    if (!this.visible().some((service) => service.id === id)) {
      throw new Failure('STALE', `${quote(id)} is not among the running services of this panel.`)
    }
    await stopServices(this.root, { name: id, actor: this.actor })
    this.look()
  }

  private visible(): RunningService[] {
    try {
      return findServices(this.root, { actor: this.actor })
    } catch {
      return [] // A state folder that cannot be read must not end the server from a timer.
    }
  }
}
