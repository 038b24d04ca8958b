/** Lets work run side by side, except for work that must be alone. First come, first served. */
export class Turns {
  private lastAlone: Promise<unknown> = Promise.resolve()
  private since: Promise<unknown>[] = []

  shared<Value>(work: () => Promise<Value>): Promise<Value> {
    const done = this.lastAlone.then(work)
    this.since.push(done)
    return done
  }

  alone<Value>(work: () => Promise<Value>): Promise<Value> {
    const done = Promise.allSettled([this.lastAlone, ...this.since]).then(work)
    this.lastAlone = Promise.allSettled([done])
    this.since = []
    return done
  }
}
