// Keeps the steps that run at once within the system's limits, which hold for this whole process.
import { stepsThatFit } from '../../process/system-limits.js'

/** So few steps fit anywhere, and most workflows need not wait for the limits to be looked up. */
const ALWAYS_FIT = 24

interface Waiter {
  slots: StepSlots
  start(): void
}

let running = 0
let limit: number | undefined
const waiters = new Set<Waiter>()

/** The steps of one workflow's run. */
export class StepSlots {
  private own = 0

  /** Runs `work` once there is room. `onWait` is called if there is none yet. */
  async run<Value>(work: () => Promise<Value>, onWait: () => void): Promise<Value> {
    if (!this.take()) {
      onWait()
      await new Promise<void>((start) => waiters.add({ slots: this, start }))
    }
    try {
      return await work()
    } finally {
      this.own--
      running--
      for (const waiter of waiters) {
        if (!waiter.slots.take()) continue
        waiters.delete(waiter)
        waiter.start()
      }
    }
  }

  private take(): boolean {
    // A workflow may always run one step. Otherwise nested workflows that fill every slot would
    // wait for their own steps for ever.
    if (this.own > 0 && running >= ALWAYS_FIT && running >= (limit ??= stepsThatFit())) return false
    this.own++
    running++
    return true
  }
}
