import { randomUUID } from 'node:crypto'
import { isDeepStrictEqual } from 'node:util'
import type { GivenInputs } from '../../api/inputs.js'
import { resultOfCrash, withDataInFile } from '../../api/invoke.js'
import { basicRedactor, type Masks } from '../../api/masks.js'
import type { Action } from '../../catalog/action.js'
import { Graph } from '../../catalog/graph.js'
import { LAUNCHER } from '../../catalog/paths.js'
import type { Result } from '../../define/result.js'
import { shellWord } from '../../generate/shell.js'
import { Approvals } from './approvals.js'
import { drawnData } from './drawn.js'
import { maskedCommand, readForm } from './form.js'
import type { Following, PanelHost } from './host.js'
import type { FormValues, RunRequest, RunView } from './protocol.js'
import { RunEvents } from './run-events.js'

const LONGEST_DATA = 512 * 1024

/** A call that is no plain run of an action, such as the restart of a service. */
export interface OtherCall extends Pick<RunView, 'kind' | 'command'> {
  start(following: Following): Promise<Result>
}

/** One click: starts the call, and keeps what a page needs to draw it at any moment. */
export class PanelRun {
  readonly key = randomUUID()
  readonly approvals: Approvals
  readonly ended: Promise<void>
  /** Of its latest change. */
  revision = 0
  result: Result | null = null

  private readonly stopper = new AbortController()
  private readonly events = new RunEvents(() => this.masks)
  private readonly faults = new Map<string, string>()
  private masks: Masks = basicRedactor()
  private readonly facts: Pick<
    RunView,
    'kind' | 'actionId' | 'values' | 'command' | 'startedAt' | 'drawnData' | 'printsData'
  >

  constructor(
    /** With the true values, which no page gets back. */
    readonly request: RunRequest,
    private readonly host: PanelHost,
    private readonly touch: () => number,
    other?: OtherCall,
  ) {
    const { id } = request
    this.facts = {
      kind: other?.kind ?? 'run',
      actionId: id,
      // A value may be a secret that only the call knows of, so none shows before it has begun.
      values: other ? request.values : {},
      command: other?.command ?? `${LAUNCHER} run ${shellWord(id)}`,
      startedAt: Date.now(),
      printsData: [],
    }
    this.approvals = new Approvals(() => this.changed(), host.approve)
    this.changed()
    const following: Following = {
      signal: this.stopper.signal,
      approve: this.approvals.ask,
      onMasks: (masks) => (this.masks = masks),
      onEvent: (event) => {
        this.events.hear(event)
        this.changed()
      },
    }
    this.ended = (other ? other.start(following) : this.invoke(following))
      .then((result) => this.fitForPage(result))
      .catch((error) => resultOfCrash({ id, caller: 'panel' }, error))
      .then((result) => {
        this.result = result
        this.changed()
      })
  }

  stop(reason?: unknown): void {
    if (!this.result) this.stopper.abort(reason)
  }

  view(): RunView {
    return {
      key: this.key,
      ...this.facts,
      ...this.events.view(),
      ...this.approvals.view(),
      result: this.result,
      fieldErrors: Object.fromEntries(this.faults),
    }
  }

  private invoke(following: Following): Promise<Result> {
    const { id, resume } = this.request
    return this.host.invoke({
      ...following,
      id,
      resume,
      readInputs: (action) => this.readInputs(action),
      onInputFault: (name, fault) => {
        if (!this.faults.has(name)) this.faults.set(name, `${name} ${fault}`)
      },
    })
  }

  private readInputs(action: Action): GivenInputs {
    const { request, masks, facts } = this
    const values = readForm(action, request)
    const resume = request.resume ? ` --resume ${request.resume}` : ''
    facts.actionId = action.id
    facts.values = masks.json(request.values) as FormValues
    facts.command = maskedCommand(action, values, masks) + resume
    this.changed()
    return { values }
  }

  /** Data that would stall a page goes to `dataFile`, as it does for an agent. */
  private async fitForPage(result: Result): Promise<Result> {
    const { data } = result
    const { length } = typeof data === 'string' ? data : JSON.stringify(data)
    if (length > LONGEST_DATA) return withDataInFile(this.host.root, result)

    const drawn = drawnData(data, this.masks)
    if (!isDeepStrictEqual(drawn, data)) this.facts.drawnData = drawn
    const graph = new Graph((await this.host.listing()).actions)
    const ids = new Set([result.actionId, ...this.events.view().steps.map(({ uses }) => uses)])
    this.facts.printsData = [...ids].filter((id) => graph.find(id)?.exec)
    return result
  }

  private changed(): void {
    this.revision = this.touch()
  }
}
