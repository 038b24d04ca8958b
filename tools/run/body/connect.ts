import type { Action } from '../../catalog/action.js'
import { isAgentReading } from '../../policy/lineage.js'
import { withWholeOutput } from '../../process/node-options.js'
import type { Environment } from '../../process/tree.js'
import { PIPES } from '../../process/wiring.js'
import { isDataRead, isTopRun } from '../model/run.js'
import type { Scope } from '../scope/scope.js'
import { wire, type Connection, type Situation } from './wire.js'

const PAGERS = ['PAGER', 'GIT_PAGER', 'MANPAGER']

/** For the process that works out a step's `if` and `with`. */
export const UNCONNECTED: Connection = PIPES

export function connectionOf({ call, host, run }: Scope): Connection {
  const { action, identity } = run
  return wire({
    action,
    stdinByDefault: call.config.stdin,
    caller: identity.caller,
    streams: host.streams,
    place: isTopRun(run) ? 'called' : identity.step === null ? 'child' : 'step',
    isDataRead: isDataRead(run),
    hookInput: call.hook?.stdin,
    reader: readerOf(identity.parentRunId !== null),
  })
}

/** The variables that a connection adds to `env`. */
export function variablesFor(
  connection: Connection,
  action: Action,
  env: Environment,
): Environment {
  const added: Environment = {}
  if (connection.stdout === 'terminal') {
    // The shell's choice of a pager counts only for an action that is meant to take keys.
    const isChosen = (name: string): boolean =>
      env[name] !== undefined &&
      (connection.stdin === 'terminal' || env[name] !== process.env[name])
    if (!isChosen('PAGER')) for (const name of PAGERS) if (!isChosen(name)) added[name] = 'cat'
  }
  if (connection.endsInFile && action.exec) added.NODE_OPTIONS = withWholeOutput(env.NODE_OPTIONS)
  return added
}

function readerOf(isNested: boolean): Situation['reader'] {
  const { env } = process
  if (isAgentReading(env)) return 'agent'
  const isCi = env.GITHUB_ACTIONS === 'true' || !['', '0', 'false'].includes(env.CI ?? '')
  return isCi || isNested ? 'log' : 'person'
}
