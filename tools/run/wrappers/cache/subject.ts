import type { ApprovedCall } from '../../model/call.js'
import type { Identity } from '../../model/identity.js'
import type { Run } from '../../model/run.js'
import type { CallSecrets } from '../../scope/call-secrets.js'

/** A run as the cache sees it. `--plan` asks about one that never starts. */
export interface Subject {
  call: ApprovedCall
  secrets: CallSecrets
  run: Pick<Run, 'action' | 'inputs' | 'inherited' | 'signal'> & {
    identity: Pick<Identity, 'environment'>
  }
  /** When the call began, by the wall clock. */
  since: number
}
