// How many steps run at once: a workflow's `maxParallel`, within the limits of the system.
import { stepsThatFit } from '../../process/system-limits.js'

/** So few steps fit anywhere, and most workflows need not wait for the limits to be looked up. */
const ALWAYS_FIT = 24

// The system's limits hold for this whole process, and so for all its workflows together.
let running = 0
let limit: number | undefined
const waiters = new Set<() => boolean>()

/** For one run of a workflow, or of a script that calls `runAction`. */
export class StepSlots {
  private own = 0
  private steps = 0
  private readonly said = new Set<string>()

  constructor(
    private readonly maxParallel: number | undefined,
    private readonly say: (text: string) => void,
  ) {}

  forStep<Value>(work: () => Promise<Value>): Promise<Value> {
    return this.inSlot(1, work)
  }

  /** For a process that is no step, and that `maxParallel` does not count. */
  withinSystemLimits<Value>(work: () => Promise<Value>): Promise<Value> {
    return this.inSlot(0, work)
  }

  private async inSlot<Value>(steps: 0 | 1, work: () => Promise<Value>): Promise<Value> {
    if (!this.take(steps)) {
      await new Promise<void>((start) => waiters.add(() => this.take(steps) && (start(), true)))
    }
    try {
      return await work()
    } finally {
      this.count(-1, -steps)
      for (const tryToStart of waiters) if (tryToStart()) waiters.delete(tryToStart)
    }
  }

  private take(steps: 0 | 1): boolean {
    const obstacle = this.obstacleTo(steps)
    if (!obstacle) this.count(1, steps)
    else if (!this.said.has(obstacle)) {
      this.said.add(obstacle)
      this.say(`some steps wait for others to end, to stay within ${obstacle}.`)
    }
    return !obstacle
  }

  private obstacleTo(steps: number): string | undefined {
    if (this.steps + steps > (this.maxParallel ?? Infinity)) {
      return `maxParallel: ${this.maxParallel}`
    }
    // A workflow may always run one step. Otherwise nested workflows that fill every slot would
    // wait for their own steps for ever.
    const isFull = this.own > 0 && running >= ALWAYS_FIT && running >= (limit ??= stepsThatFit())
    return isFull ? '"ulimit -n" and "ulimit -u"' : undefined
  }

  private count(processes: number, steps: number): void {
    running += processes
    this.own += processes
    this.steps += steps
  }
}
