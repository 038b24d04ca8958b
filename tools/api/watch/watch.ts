// Runs an action, and again whenever its files change.
import type { ScriptStore } from '../../catalog/script-store.js'
import type { Approver } from '../../define/approval.js'
import type { ErrorCode, Result } from '../../define/result.js'
import { invoke } from '../../run/invoke.js'
import type { Call } from '../../run/model/call.js'
import type { Host } from '../../run/model/host.js'
import { GitFiles } from './git-files.js'
import { subjectOf } from './subject.js'
import { Triggers, type Notice } from './triggers.js'

/** When the first run is refused with one of these, the command line is at fault, and not a file. */
const HOPELESS: readonly ErrorCode[] = [
  'UNKNOWN_ACTION',
  'INVALID_INPUT',
  'DENIED',
  'CONFIRMATION_REQUIRED',
  'CANCELLED',
]

export type WatchEvent =
  | Notice
  | { type: 'changed'; files: string[]; restarts: boolean }
  /** Nothing runs. `globs` is undefined where all that git does not ignore is watched. */
  | { type: 'waiting'; globs: readonly string[] | undefined }

/** What a surface supplies for one run. */
export interface Round {
  call: Call
  host: Host
  /** `wasStopped`: the watch stopped it, to restart a service or because the watch is over. */
  finish(result: Result, facts: { wasStopped: boolean }): Promise<void>
}

export interface Watch {
  id: string
  signal: AbortSignal
  nextRound(): Round
  onEvent(event: WatchEvent): void
}

/** Resolves when the signal aborts, or to the Result of a first run that no change could mend. */
export async function watch(store: ScriptStore, request: Watch): Promise<Result | undefined> {
  const { id, signal } = request
  const over = new AbortController()
  signal.addEventListener('abort', () => over.abort(signal.reason))
  let fault: { error: unknown } | undefined
  let wake = (): void => {}
  over.signal.addEventListener('abort', () => wake())
  const triggers = new Triggers(store.root, await GitFiles.open(store.root), {
    onTrigger: () => wake(),
    onNotice: (notice) => request.onEvent(notice),
    onFault(error) {
      fault ??= { error }
      over.abort()
    },
  })

  try {
    for (let isFirst = true; !over.signal.aborted; isFirst = false) {
      const subject = await subjectOf(store, id)
      await triggers.select(subject)
      if (over.signal.aborted) break

      const stop = new AbortController()
      wake = () => (over.signal.aborted || subject.staysUp) && stop.abort(over.signal.reason)
      if (triggers.hasDue()) wake()
      const round = request.nextRound()
      const call = subject.hasStagedStep ? onAllFiles(round.call) : round.call
      const { result, wasDeclined } = await runOnce(
        store,
        { ...round, call },
        triggers,
        stop.signal,
      )
      const wasStopped = stop.signal.aborted
      await round.finish(result, { wasStopped })
      if (isFirst && !wasDeclined && !wasStopped && isHopeless(result)) return result

      if (!triggers.hasDue() && !over.signal.aborted) {
        request.onEvent({ type: 'waiting', globs: subject.globs })
        await new Promise<void>((resolve) => (wake = resolve))
      }
      const files = await triggers.takeDue(over.signal)
      if (!over.signal.aborted) request.onEvent({ type: 'changed', files, restarts: wasStopped })
    }
  } finally {
    triggers.close()
  }
  if (fault) throw fault.error
  return undefined
}

async function runOnce(
  store: ScriptStore,
  { call, host }: Round,
  triggers: Triggers,
  signal: AbortSignal,
): Promise<{ result: Result; wasDeclined: boolean }> {
  let wasDeclined = false
  const approve: Approver = async (request) => {
    const answer = (await host.approve?.(request)) ?? 'unavailable'
    wasDeclined ||= answer === 'declined'
    return answer
  }
  const onReady = (): void => {
    triggers.noteReady()
    host.onReady?.()
  }
  triggers.startRun()
  const result = await invoke(store, { ...call, signal }, { ...host, approve, onReady })
  await triggers.endRun()
  return { result, wasDeclined }
}

/** To hide unstaged work would check an old version, and be a change that starts the next run. */
function onAllFiles(call: Call): Call {
  return {
    ...call,
    readInputs: async (action) => ({
      ...((await call.readInputs?.(action)) ?? { values: call.inputs }),
      allFiles: true,
    }),
  }
}

function isHopeless({ error, logFile }: Result): boolean {
  return error !== null && logFile === null && HOPELESS.includes(error.code)
}
