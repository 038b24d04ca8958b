import { afterRunning, runningMs } from '../../base/clock.js'

/** What a run's timeout goes by. It stands still while the run, or one within it, waits for a person. */
export class RunClock {
  /** How often it has stood still. */
  waits = 0
  private openWaits = 0
  private stoppedAt = 0
  private waitedMs = 0

  constructor(private readonly outer?: RunClock) {}

  readonly now = (): number => (this.openWaits > 0 ? this.stoppedAt : runningMs()) - this.waitedMs

  /** Like `setTimeout`. It returns what cancels it. */
  after(ms: number, then: () => void): () => void {
    return afterRunning(ms, then, this.now)
  }

  async standStill<Value>(wait: () => Value | Promise<Value>): Promise<Value> {
    this.waits++
    if (this.openWaits++ === 0) this.stoppedAt = runningMs()
    try {
      return await (this.outer ? this.outer.standStill(wait) : wait())
    } finally {
      if (--this.openWaits === 0) this.waitedMs += runningMs() - this.stoppedAt
    }
  }
}
