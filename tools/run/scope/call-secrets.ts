import type { Json } from '../../base/json.js'
import type { Action } from '../../catalog/action.js'
import { scriptIdOf } from '../../catalog/inline-steps.js'
import { grantFor, type ActionGrant } from '../../policy/grants.js'
import { hiddenValues } from '../../policy/redaction/hidden-values.js'
import { Redactor } from '../../policy/redaction/redactor.js'
import type { ApprovedCall } from '../model/call.js'

const MOST_LEARNT = 1000

/** What a call knows of secrets. It grows, since a run may write the envFile of a later one. */
export class CallSecrets {
  /** Masks every value that has been read so far, also in streams that are open already. */
  readonly redactor: Redactor
  private readonly said = new Set<string>()

  constructor(private readonly call: ApprovedCall) {
    this.redactor = new Redactor([...call.masked], call.config.redact)
  }

  /** Reads the action's envFiles as they are now. */
  async grantNow(action: Action): Promise<ActionGrant> {
    const { root, config, grants } = this.call
    const admitted = grants.get(scriptIdOf(action.id))!
    if (!admitted.hasFiles) return admitted
    const grant = await grantFor(root, config, action, this.call)
    this.redactor.learn(grant.masked)
    return grant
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
}
