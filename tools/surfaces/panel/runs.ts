import { inputsTooLarge } from '../../api/inputs.js'
import { Failure } from '../../define/failure.js'
import { LIMITS } from '../../define/limits.js'
import type { PanelHost } from './host.js'
import { PanelRun, type OtherCall } from './panel-run.js'
import type { RunRequest, RunView } from './protocol.js'

const MOST_RUNNING = 20
const MOST_ENDED = 30

/** The runs of one panel: all that are going, and the latest that have ended. */
export class Runs {
  private runs: PanelRun[] = []
  private isClosed = false

  constructor(
    private readonly host: PanelHost,
    private readonly touch: () => number,
    private readonly onEnd: () => void,
  ) {}

  get running(): PanelRun[] {
    return this.runs.filter(({ result }) => !result)
  }

  start(request: RunRequest, other?: OtherCall): PanelRun {
    if (this.isClosed) throw new Failure('UNAVAILABLE', 'The panel is stopping. Start it again.')
    // The values are kept, and sent with every change of the run.
    if (JSON.stringify(request.values).length > LIMITS.inputsBytes) throw inputsTooLarge()
    if (this.running.length >= MOST_RUNNING) {
      throw new Failure(
        'LIMIT_EXCEEDED',
        `${MOST_RUNNING} runs are going, the limit for a panel. Wait for one, or stop one.`,
      )
    }
    const ended = this.runs.filter(({ result }) => result).sort((a, b) => b.revision - a.revision)
    const forgotten = ended.slice(MOST_ENDED)
    const run = new PanelRun(request, this.host, this.touch, other)
    void run.ended.then(this.onEnd)
    this.runs = [...this.runs.filter((each) => !forgotten.includes(each)), run]
    return run
  }

  find(key: string): PanelRun {
    const run = this.runs.find((candidate) => candidate.key === key)
    if (run) return run
    throw new Failure('STALE', 'This panel has no such run. Reload the page.')
  }

  forget(run: PanelRun): void {
    this.runs = this.runs.filter((each) => each !== run)
  }

  changedAfter(revision: number): RunView[] {
    return this.runs.filter((run) => run.revision > revision).map((run) => run.view())
  }

  /** Waits for each run to stop, so that each gets its audit record. */
  async close(reason?: unknown): Promise<void> {
    this.isClosed = true
    for (const run of this.runs) run.stop(reason)
    await Promise.all(this.runs.map(({ ended }) => ended))
  }
}
