// The one place that decides how the process of a body is connected. It does no I/O.
import type { Action } from '../../catalog/action.js'
import type { Caller } from '../../define/caller.js'
import type { Endpoint, OwnStreams } from '../../process/own-streams.js'
import { PIPES, type Wiring } from '../../process/wiring.js'

export interface Situation {
  action: Pick<Action, 'exec' | 'interactive' | 'service' | 'stdin' | 'rawOutput'>
  /** The config's `stdin`. */
  stdinByDefault?: boolean
  caller: Caller
  /** Left out where no person started ops. */
  streams?: OwnStreams
  place: 'called' | 'step' | 'child'
  isDataRead: boolean
  /** What git wrote to the hook. */
  hookInput?: string
  /** Who reads the stdout of ops: a person's program, a log of CI or of a parent run, or an agent. */
  reader: 'person' | 'log' | 'agent'
}

export interface Connection extends Wiring {
  /** Ctrl-C is the process's own to answer, as in a shell. Otherwise it cancels the call. */
  ownsInterrupts?: boolean
  /** A person has piped or redirected something into ops, which the process does not get. */
  dropsInput?: boolean
  /** What a command prints is only shown, so it is not kept as `data`. */
  dropsData?: boolean
  /** Nothing of the call follows the process, and no terminal waits for it, so its last moments need not be awaited. */
  isLast?: boolean
  /** A person keeps stdout, and must be told if it is masked. */
  isKept?: boolean
  /** Output that the process writes to a pipe ends up in a file. */
  endsInFile?: boolean
}

export function wire(situation: Situation): Connection {
  const { action, caller, streams, place, isDataRead } = situation
  const stdin = stdinOf(situation)
  if (!streams || (caller !== 'cli' && caller !== 'hook')) {
    const stdout = isRaw(situation) ? 'shared' : 'pipe'
    return { ...PIPES, stdin, stdout, isLast: place === 'called' && !action.service }
  }
  const { terminal } = streams
  if (action.interactive) {
    const shared = { stdin: 'shared', stdout: 'shared', stderr: 'shared' } as const
    return { ...shared, handedOver: terminal, ownsInterrupts: true }
  }

  // Unless the whole screen shows a workflow, each line of a step gets the step's name.
  const fillsScreen = streams.stdout === 'terminal' && streams.stderr === 'terminal'
  const mayDraw = Boolean(terminal) && caller === 'cli' && (place !== 'step' || fillsScreen)
  const draws = (endpoint: Endpoint): boolean => mayDraw && endpoint === 'terminal'
  const drawn = draws(streams.stdout) && !isDataRead ? 'terminal' : 'pipe'
  const stdout = isRaw(situation) ? 'shared' : drawn
  const isMerged = streams.together && stdout !== 'shared' && !isDataRead
  return {
    stdin,
    stdout,
    stderr: isMerged ? 'stdout' : draws(streams.stderr) ? 'terminal' : 'pipe',
    terminal,
    // A script hears of Ctrl-C through its `signal`, and it is how a service is stopped.
    ownsInterrupts: stdin === 'terminal' && action.exec !== undefined && !action.service,
    dropsInput:
      isCalledByPerson(situation) &&
      (action.stdin ?? situation.stdinByDefault) === undefined &&
      (streams.stdin === 'pipe' || streams.stdin === 'file'),
    isLast: place === 'called' && !action.service && !terminal,
    dropsData: stdout === 'terminal' && place === 'called',
    isKept: caller === 'cli' && situation.reader !== 'agent' && isRedirected(streams.stdout),
    endsInFile: streams.stdout === 'file' || streams.stderr === 'file',
  }
}

function stdinOf(situation: Situation): Wiring['stdin'] {
  const { action, streams, hookInput } = situation
  // Watchers such as Tailwind's end when their stdin does.
  const unconnected = action.service ? 'open' : 'closed'
  if (hookInput && action.exec && !action.service) return { text: hookInput }
  const isWanted = action.stdin ?? situation.stdinByDefault
  if (!isWanted || !streams || !isCalledByPerson(situation)) return unconnected
  if (streams.stdin === 'terminal') return streams.terminal ? 'terminal' : unconnected
  return streams.stdin === 'none' ? unconnected : 'shared'
}

function isRaw({ action, caller, streams, place, isDataRead, reader }: Situation): boolean {
  if (!action.rawOutput || !streams || place !== 'called' || isDataRead) return false
  if (reader === 'agent' || caller === 'agent') return false
  return reader === 'person' && caller === 'cli'
    ? isRedirected(streams.stdout)
    : streams.stdout === 'file'
}

function isCalledByPerson({ caller, place }: Situation): boolean {
  return caller === 'cli' && place === 'called'
}

function isRedirected(endpoint: Endpoint): boolean {
  return endpoint === 'file' || endpoint === 'pipe' || endpoint === 'socket'
}
