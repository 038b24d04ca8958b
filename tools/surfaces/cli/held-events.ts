import type { EventListener, RunEvent } from '../../api/events.js'

const MOST_HELD_BYTES = 4 * 1024 * 1024

/** What other runs print while a question is on the screen. Past a limit, they wait. */
export class HeldEvents {
  private readonly events: RunEvent[] = []
  private bytes = 0
  private release = (): void => {}
  private readonly released = new Promise<void>((resolve) => (this.release = resolve))

  add(event: RunEvent): void | Promise<void> {
    this.events.push(event)
    if ('chunk' in event) this.bytes += event.chunk.length
    return this.bytes > MOST_HELD_BYTES ? this.released : undefined
  }

  passTo(listener: EventListener): void {
    for (const event of this.events) void listener(event)
    this.release()
  }
}
