import { randomUUID } from 'node:crypto'
import type { RunEvent } from '../../api/events.js'
import { StepLines } from '../../api/events.js'
import type { GivenInputs } from '../../api/inputs.js'
import type { Call } from '../../api/invoke.js'
import { resultOfCrash, withDataInFile, type Host } from '../../api/invoke.js'
import type { Action } from '../../catalog/action.js'
import { LAUNCHER } from '../../catalog/paths.js'
import type { Result } from '../../define/result.js'
import { commandFor } from '../../generate/example-command.js'
import { shellWord } from '../../generate/shell.js'
import type { StreamName } from '../../process/tree.js'
import { Approvals } from './approvals.js'
import { Ends } from './ends.js'
import { readForm } from './form.js'
import type { FormValues, RunView, StepView } from './protocol.js'

const STDERR_BYTES = 16 * 1024
const LONGEST_PROGRESS = 1000
const LONGEST_DATA = 512 * 1024

/** What the panel contributes to a call. Its host adds the rest. */
export type PanelCall = Required<
  Pick<Call, 'id' | 'readInputs' | 'onInputFault' | 'onEvent' | 'signal'> & Pick<Host, 'approve'>
>

/** One click: starts the call, and keeps what a page needs to draw it at any moment. */
export class PanelRun {
  readonly key = randomUUID()
  readonly approvals = new Approvals(() => this.changed())
  readonly ended: Promise<void>
  /** Of its latest change. */
  revision = 0
  result: Result | null = null

  private readonly startedAt = Date.now()
  private readonly stopper = new AbortController()
  private readonly output = new Ends()
  private readonly stderr = new Ends(0, STDERR_BYTES)
  private readonly stepLines = new StepLines((stream, chunk) => this.write(stream, chunk))
  private readonly steps = new Map<string, StepView>()
  private readonly faults = new Map<string, string>()
  private progress: RunView['progress'] = null
  private command: string

  constructor(
    private actionId: string,
    private readonly values: FormValues,
    host: { root: string; invoke(call: PanelCall): Promise<Result> },
    private readonly touch: () => number,
  ) {
    this.command = `${LAUNCHER} run ${shellWord(actionId)}`
    this.changed()
    this.ended = host
      .invoke({
        id: actionId,
        signal: this.stopper.signal,
        approve: this.approvals.ask,
        readInputs: (action) => this.readInputs(action),
        onEvent: (event) => this.hear(event),
        onInputFault: (name, fault) => {
          if (!this.faults.has(name)) this.faults.set(name, `${name} ${fault}`)
        },
      })
      .then((result) => fitForPage(host.root, result))
      .catch((error) => resultOfCrash({ id: actionId, caller: 'panel' }, error))
      .then((result) => {
        this.result = result
        this.changed()
      })
  }

  stop(reason?: unknown): void {
    if (!this.result) this.stopper.abort(reason)
  }

  view(): RunView {
    const { key, actionId, values, command, startedAt, progress, result } = this
    const stderr = this.stderr.view()
    return {
      key,
      actionId,
      values,
      command,
      startedAt,
      progress,
      result,
      steps: [...this.steps.values()],
      approval: this.approvals.view(),
      output: this.output.view(),
      stderr: stderr.head + stderr.tail,
      fieldErrors: Object.fromEntries(this.faults),
    }
  }

  private readInputs(action: Action): GivenInputs {
    const values = readForm(action, this.values)
    const known = Object.entries(values).filter(([name]) =>
      action.args.some((arg) => arg.name === name),
    )
    this.actionId = action.id
    this.command = commandFor(action, Object.fromEntries(known))
    this.changed()
    return { values }
  }

  private hear(event: RunEvent): void {
    if (event.path) this.stepLines.add(event)
    else if (event.type === 'output') this.write(event.stream, event.chunk)

    if (event.type === 'progress') {
      const message = event.progress.message?.slice(0, LONGEST_PROGRESS)
      this.progress = { ...event.progress, message }
    } else if (event.type === 'step') {
      const { status, uses, needs, durationMs, error, logFile, note, path = [] } = event
      const step = { status, uses, needs, durationMs, error, logFile, note, path: [...path] }
      this.steps.set(JSON.stringify(path), step)
    }
    this.changed()
  }

  private write(stream: StreamName, chunk: Buffer): void {
    this.output.add(chunk)
    if (stream === 'stderr') this.stderr.add(chunk)
  }

  private changed(): void {
    this.revision = this.touch()
  }
}

/** Data that would stall a page goes to `dataFile`, as it does for an agent. */
function fitForPage(root: string, result: Result): Result {
  const { data } = result
  const { length } = typeof data === 'string' ? data : JSON.stringify(data)
  return length <= LONGEST_DATA ? result : withDataInFile(root, result)
}
