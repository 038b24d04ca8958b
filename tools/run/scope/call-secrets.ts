import type { Json } from '../../base/json.js'
import type { Action } from '../../catalog/action.js'
import { environmentNamed } from '../../catalog/environments.js'
import { scriptIdOf } from '../../catalog/inline-steps.js'
import { grantFor, type ActionGrant } from '../../policy/grants.js'
import { hiddenValues } from '../../policy/redaction/hidden-values.js'
import { Redactor } from '../../policy/redaction/redactor.js'
import { requireHeldCode } from '../admission/held-code.js'
import type { ApprovedCall } from '../model/call.js'
import type { Fetching } from './fetch-secret.js'

const MOST_LEARNT = 1000

/** The values that `secretSources` have printed. */
export type Fetched = Map<string, string>

/** What a call knows of secrets. It grows, since a run may write the envFile of a later one. */
export class CallSecrets {
  /** Masks every value that has been read so far, also in streams that are open already. */
  readonly redactor: Redactor
  private readonly said = new Set<string>()
  private readonly failures = new Map<string, unknown>()
  private lastFetch = Promise.resolve()

  /** `fetched` is shared by the calls of a series, and handed to a supervisor. */
  constructor(
    private readonly call: ApprovedCall,
    readonly fetched: Fetched = new Map(),
  ) {
    this.redactor = new Redactor(
      [...call.masked, ...fetched.values()].filter(Boolean),
      call.config.redact,
    )
  }

  /** Reads the action's envFiles as they are now. It runs no source, and lacks what they print. */
  async grantNow(action: Action, environment: string | undefined): Promise<ActionGrant> {
    const admitted = this.call.grants.get(scriptIdOf(action.id))!
    const isAsAdmitted = !admitted.hasFiles && environment === this.call.environment
    return isAsAdmitted ? admitted : this.grantAnew(action, environment)
  }

  /** As `grantNow`, with what the sources of the action's secrets print. */
  async grantFetched(action: Action, fetching: Fetching): Promise<ActionGrant> {
    const { environment } = fetching.identity
    const grant = await this.grantNow(action, environment)
    if (grant.toFetch.length === 0) return grant
    for (const name of grant.toFetch) await this.fetchOnce(name, action, fetching)
    const fetched = grant.toFetch.map((name) => [name, this.valueOf(name, environment)!] as const)
    return this.grantAnew(action, environment, Object.fromEntries(fetched))
  }

  /** What the source of a secret has printed, if it has run. */
  valueOf(name: string, environment: string | undefined): string | undefined {
    return this.fetched.get(this.keyOf(name, environment))
  }

  /** Masks from now on all that `shown` masks of `data`, even where it turns up without its key. */
  learnFrom(data: Json, shown: Json): void {
    const values = hiddenValues(data, shown)
    if (values.length > 0) this.redactor.learn([...new Set(values)].slice(0, MOST_LEARNT))
  }

  /** Leaves out what the call has said already: its steps often share one file. */
  unsaid(texts: readonly string[]): string[] {
    return texts.filter((text) => !this.said.has(text) && this.said.add(text))
  }

  private async grantAnew(
    action: Action,
    environment: string | undefined,
    fetched?: Record<string, string>,
  ): Promise<ActionGrant> {
    const { root, config, shell, secretNames } = this.call
    const grant = await grantFor(root, config, action, { shell, secretNames, environment, fetched })
    this.redactor.learn(grant.masked)
    return grant
  }

  /** One at a time, since each may prompt. */
  private fetchOnce(name: string, action: Action, fetching: Fetching): Promise<void> {
    const key = this.keyOf(name, fetching.identity.environment)
    const fetch = async (): Promise<void> => {
      if (this.fetched.has(key)) return
      if (this.failures.has(key)) throw this.failures.get(key)
      await requireHeldCode(this.call, [this.call.graph.get(scriptIdOf(action.id))])
      const { fetchSecret } = await import('./fetch-secret.js')
      try {
        this.fetched.set(key, await fetchSecret(this.call, this.redactor, name, fetching))
      } catch (error) {
        // Another run that needs it may not have been cancelled.
        if (!fetching.signal?.aborted) this.failures.set(key, error)
        throw error
      }
    }
    const turn = this.lastFetch.then(fetch)
    this.lastFetch = turn.catch(() => {})
    return turn
  }

  /** A source gets the variables of its run's environment, and so may print another value in each. */
  private keyOf(name: string, environment: string | undefined): string {
    const { env, envFile, secretSources } = environmentNamed(this.call.config, environment)
    return JSON.stringify([name, env, envFile, secretSources?.[name]])
  }
}
