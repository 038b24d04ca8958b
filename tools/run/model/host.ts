import type { Approver } from '../../define/approval.js'
import type { Conversation } from '../../policy/conversation.js'
import type { Pin } from '../../policy/pin.js'
import type { SpareWorker } from './spare-worker.js'

/** What the program that makes a call supplies. */
export interface Host {
  /** Asks a person. Without it, what needs approval is refused. */
  readonly approve?: Approver
  /** Whether stdin and stdout are a person's terminal. */
  readonly terminal?: boolean
  /** Wraps each process of the call in the host's own sandbox. */
  readonly confine?: (argv: string[]) => string[]
  readonly spareWorker?: SpareWorker
  /** Set by a server for agents. Its calls go by the generated spec, whoever the caller is. */
  readonly server?: { pin?: Pin; toolset?: string }
  /** The earlier calls that the loop guards go by. Left out, they are read from the state. */
  readonly conversation?: Conversation
}
