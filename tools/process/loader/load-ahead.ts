// Asynchronous hooks wait in turn for the disk, for esbuild and for the main thread. With many
// scripts, the next ones are compiled during those waits.

const AT_ONCE = 16

export class LoadAhead<Loaded> {
  private readonly started = new Map<string, Promise<Loaded>>()
  private readonly waiting: Set<string>

  /** `upcoming` has the modules that will be asked for, in that order. All load in the same way. */
  constructor(upcoming: readonly string[]) {
    this.waiting = new Set(upcoming)
  }

  has(url: string): boolean {
    return this.waiting.has(url) || this.started.has(url)
  }

  /** Undefined for a module that is not among them. */
  take(url: string, load: (url: string) => Promise<Loaded>): Promise<Loaded> | undefined {
    const loading = this.waiting.delete(url) ? load(url) : this.started.get(url)
    if (!loading) return undefined
    this.started.delete(url)
    for (const next of this.waiting) {
      if (this.started.size >= AT_ONCE) break
      const early = load(next)
      // A failure belongs to the import that takes it.
      early.catch(() => {})
      this.started.set(next, early)
      this.waiting.delete(next)
    }
    return loading
  }
}
