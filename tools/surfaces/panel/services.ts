import { isDeepStrictEqual } from 'node:util'
import type { Actor } from '../../api/actor.js'
import { findRun } from '../../api/history.js'
import { findServices, inputsOfService, stopServices } from '../../api/services.js'
import { quote } from '../../base/text.js'
import { Failure } from '../../define/failure.js'
import type { PanelHost } from './host.js'
import type { ServiceView } from './protocol.js'
import { readLog } from './run-files.js'
import { addressOf } from './service-address.js'

/** A server may print its address a moment after it is ready. */
const LOOKS_FOR_ADDRESS = 10
const MOST_ENDED = 10

/** The services that a panel shows. Other processes start and stop them too, so it has to look. */
export class Services {
  running: ServiceView[] = []
  /** Those that went without being asked to, until they are dismissed or started again. */
  ended: ServiceView[] = []
  private readonly actor: Actor
  private readonly addresses = new Map<string, { address: string | null; looks: number }>()

  constructor(
    private readonly host: PanelHost,
    private readonly changed: () => void,
  ) {
    this.actor = { caller: 'panel', sessionId: host.scope?.sessionId ?? null }
  }

  look(): void {
    try {
      const running = this.read()
      const gone = this.running.filter(({ runId }) => !running.some((now) => now.runId === runId))
      for (const { runId } of gone) this.addresses.delete(runId)
      const ended = [...this.ended, ...gone.flatMap((service) => this.ifUnasked(service) ?? [])]
        .filter((service) => !running.some((now) => isSameService(now, service)))
        .slice(-MOST_ENDED)
      if (!isDeepStrictEqual([running, ended], [this.running, this.ended])) this.changed()
      Object.assign(this, { running, ended })
    } catch {
      // A state folder that cannot be read must not end the server from a timer.
    }
  }

  /** `name` is a runId, or the id of an action with all its instances. */
  find(name: string): ServiceView {
    this.look()
    const service = this.running.find(({ id, runId }) => id === name || runId === name)
    if (service) return service
    throw new Failure('STALE', `${quote(name)} is not among the running services of this panel.`)
  }

  async stop(name: string): Promise<void> {
    this.find(name)
    await stopServices(this.host.root, { name, actor: this.actor })
    this.look()
  }

  dismiss(runId: string): void {
    this.ended = this.ended.filter((service) => service.runId !== runId)
    this.changed()
  }

  private read(): ServiceView[] {
    const { root } = this.host
    return findServices(root, { actor: this.actor }).map(
      ({ id, runId, status, startedAt, partOf }) => ({
        id,
        runId,
        partOf,
        state: status,
        startedAt: Date.parse(startedAt),
        inputs: inputsOfService(root, runId),
        address: status === 'ready' ? this.addressOf(id, runId) : null,
      }),
    )
  }

  /** What is known so far. A later look has what this one finds. */
  private addressOf(id: string, runId: string): string | null {
    const known = this.addresses.get(runId) ?? { address: null, looks: 0 }
    this.addresses.set(runId, known)
    if (!known.address?.startsWith('http') && known.looks++ < LOOKS_FOR_ADDRESS) {
      void Promise.all([this.host.listing(), readLog(this.host, runId)]).then(
        ([{ actions }, { head, tail }]) => {
          const ready = actions.find((action) => action.id === id)?.service?.ready
          known.address = ready ? addressOf(ready, head + tail) : null
        },
        () => {}, // It has no log to read an address from.
      )
    }
    return known.address
  }

  private ifUnasked(service: ServiceView): ServiceView | undefined {
    const run = findRun(this.host.root, service.runId)
    if (!run || run.stoppedBy || run.errorCode === 'CANCELLED') return undefined
    // A part ends with its call.
    if (run.ok && service.partOf) return undefined
    return { ...service, address: null, state: run.ok ? 'ended' : 'crashed' }
  }
}

function isSameService(a: ServiceView, b: ServiceView): boolean {
  return a.id === b.id && isDeepStrictEqual(a.inputs, b.inputs)
}
