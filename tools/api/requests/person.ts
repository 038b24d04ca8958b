import { Failure } from '../../define/failure.js'
import { PARENT_VARIABLE, parentRunOf } from '../../policy/lineage.js'
import { agentShellMarker } from '../../process/agent-shell.js'

/** Throws where what is typed or clicked may be a model's. */
export function requirePerson(verb: 'approves' | 'denies'): void {
  const caller = parentRunOf(process.env)?.caller ?? 'cli'
  const marker = agentShellMarker(process.env)
  if (!marker && caller === 'cli') return
  const where = marker
    ? `${marker} shows that this is an agent's shell`
    : `${PARENT_VARIABLE} shows that this is a run of the caller "${caller}"`
  throw new Failure(
    'CONFIRMATION_REQUIRED',
    `${where}, where nothing ${verb} a request. Ask a person to do it in a terminal of their own.`,
  )
}
