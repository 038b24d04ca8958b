// Node gives a child sockets, and Linux cannot open a socket by name, so `echo x >/dev/stderr`
// would fail in a command. Node cannot make a real pipe either, so a program makes several at once.
// `named.ts` is for output: it works on macOS too, and shares the `mkfifo` that a run needs anyway.
// `anonymous.ts` is for `$`, whose stdin is a pipe as well, which a named one cannot be.

export interface Pipe {
  read: number
  write: number
}

const LARGEST_BATCH = 48

/** Pipes made ahead, in batches that grow, since starting the program is what takes time. */
export class PipeStock {
  private readonly spare: Pipe[] = []

  constructor(public batchSize: number) {}

  /** Lets the next batch be large enough for this many. */
  expect(count: number): void {
    const missing = count - this.spare.length
    if (missing > 0) this.batchSize = Math.min(Math.max(this.batchSize, missing), LARGEST_BATCH)
  }

  /** Undefined if `make` fails, as on a full or read-only disk. Node's sockets then stand in. */
  take(make: (count: number) => Iterable<Pipe>): Pipe | undefined {
    if (this.spare.length === 0) this.refill(make)
    return this.spare.pop()
  }

  refill(make: (count: number) => Iterable<Pipe>): void {
    try {
      for (const pipe of make(this.batchSize)) this.spare.push(pipe)
      this.batchSize = Math.min(this.batchSize * 4, LARGEST_BATCH)
    } catch {
      // The stock keeps what was made until then.
    }
  }
}
