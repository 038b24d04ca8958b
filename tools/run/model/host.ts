import type { Approver } from '../../define/approval.js'
import type { Conversation } from '../../policy/conversation.js'
import type { Pin } from '../../policy/pin.js'
import type { OwnStreams } from '../../process/own-streams.js'
import type { SpareWorker } from './spare-worker.js'

/** What the program that makes a call supplies. */
export interface Host {
  /** Asks a person. Without it, what needs approval is refused. */
  readonly approve?: Approver
  /** False if `approve` is known to reach no one. A call that would ask in its run then never starts. */
  readonly canAsk?: (about: { environment?: string }) => boolean | Promise<boolean>
  /** Whether a person's terminal can be handed over to an `interactive` action. */
  readonly terminal?: boolean
  /** How a person's ops is connected. Without it, each process gets a closed stdin and pipes. */
  readonly streams?: OwnStreams
  /** Whether the surface shows a run as it goes, and makes no use of the Result's `data`. */
  readonly showsOutput?: boolean
  /** Wraps each process of the call in the host's own sandbox. */
  readonly confine?: (argv: string[]) => string[]
  /** Variables that the host program itself needs. A failure is not put down to their lack. */
  readonly ownSecrets?: readonly string[]
  /** Hears that the called service, or workflow of services, is ready, in a call that holds it. */
  readonly onReady?: () => void
  readonly spareWorker?: SpareWorker
  /** Set by a server for agents. Its calls go by the generated spec, whoever the caller is. */
  readonly server?: { pin?: Pin; toolset?: string }
  /** The earlier calls that the loop guards go by. Left out, they are read from the state. */
  readonly conversation?: Conversation
}

/** The host of a step, whose questions say that they come from there. */
export function askingFrom(path: readonly string[], host: Host): Host {
  const { approve } = host
  if (!approve) return host
  return {
    ...host,
    approve: (request) => approve({ ...request, step: [...path, ...(request.step ?? [])] }),
  }
}
