import { isDeepStrictEqual } from 'node:util'
import { staysUp } from '../../catalog/stays-up.js'
import type { Result } from '../../define/result.js'
import { checkInputs } from '../admission/inputs.js'
import type { AdmittedCall, ApprovedCall } from '../model/call.js'
import { needKey, newShared, type Shared } from './scope.js'

/** What calls that run in order share: each of `needs` runs once, and services stay up for all. */
export class Series {
  private readonly begun: Shared[] = []
  private readonly called = new Set<string>()

  constructor(private readonly length: number) {}

  sharedFor(call: ApprovedCall): Shared {
    const own = newShared(call, this.begun[0]?.secrets.fetched)
    const { startedAt, needs, services } = this.begun[0] ?? own
    const isFollowed = this.begun.length + 1 < this.length
    const shared = { ...own, startedAt, needs, services, isFollowed }
    this.begun.push(shared)
    return shared
  }

  /** A call with its default inputs is the run that `needs` asks for, whichever comes first. */
  async runOnce(call: AdmittedCall, run: () => Promise<Result>): Promise<Result> {
    const { id } = call.action
    if (this.length === 1 || staysUp(call.graph, id) || !(await hasDefaults(call))) return run()
    const key = needKey(id, call.environment)
    // An id that is typed twice is meant twice, as in "ops build clean build".
    const earlier = this.called.has(id) ? undefined : await this.begun[0]?.needs.get(key)
    this.called.add(id)
    if (earlier?.ok) return this.redacted(earlier)
    const result = await run()
    this.begun[0]?.needs.set(key, Promise.resolve(result))
    return result
  }

  /** Stops the services that were kept up for a call that never started. */
  async end(signal: AbortSignal | undefined): Promise<void> {
    const last = this.begun.at(-1)
    if (this.length > 1) await last?.services.stopAll(signal)
  }

  /** The Result of a child run holds its true data. */
  private redacted(result: Result): Result {
    const data = this.begun.reduce((each, { secrets }) => secrets.redactor.json(each), result.data)
    return { ...result, data }
  }
}

async function hasDefaults({ root, action, inputs, byPerson }: AdmittedCall): Promise<boolean> {
  const defaults = await checkInputs(root, action, { values: {}, byPerson }).catch(() => undefined)
  return isDeepStrictEqual(inputs, defaults)
}
