import type { Action } from '../../catalog/action.js'
import { grantFor, type ActionGrant } from '../../policy/grants.js'
import { Redactor } from '../../policy/redaction/redactor.js'
import type { ApprovedCall } from '../model/call.js'

/** What a call knows of secrets. It grows, since a run may write the envFile of a later one. */
export class CallSecrets {
  /** Masks every value that has been read so far, also in streams that are open already. */
  readonly redactor: Redactor
  private readonly said = new Set<string>()

  constructor(private readonly call: ApprovedCall) {
    const masked = new Set([...call.grants.values()].flatMap((grant) => grant.masked))
    this.redactor = new Redactor([...masked], call.config.redact)
  }

  /** Reads the action's envFiles as they are now. */
  async grantNow(action: Action): Promise<ActionGrant> {
    const { root, config, environment, grants } = this.call
    const admitted = grants.get(action.id)!
    if (!admitted.hasFiles) return admitted
    const grant = await grantFor(root, config, action, environment)
    this.redactor.learn(grant.masked)
    return grant
  }

  /** Leaves out what the call has said already: its steps often share one file. */
  unsaid(texts: readonly string[]): string[] {
    return texts.filter((text) => !this.said.has(text) && this.said.add(text))
  }
}
