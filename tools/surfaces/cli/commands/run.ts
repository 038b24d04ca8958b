import { isatty } from 'node:tty'
import type { GivenInputs } from '../../../api/inputs.js'
import { invokeInOrder, type Call } from '../../../api/invoke.js'
import { didYouMean } from '../../../base/suggest.js'
import { quote } from '../../../base/text.js'
import type { Action } from '../../../catalog/action.js'
import { loadAction } from '../../../catalog/load-action.js'
import { COMMAND_WORDS } from '../../../catalog/names.js'
import type { ScriptStore } from '../../../catalog/script-store.js'
import { Failure } from '../../../define/failure.js'
import { EXIT_CODES, type Result } from '../../../define/result.js'
import { BROKEN_PIPE, statusOfCommand } from '../../../process/describe-exit.js'
import { ownStreams, type OwnStreams } from '../../../process/own-streams.js'
import { givenInputs, wordsFor } from '../given-inputs.js'
import { interruptSignal } from '../interrupts.js'
import { openStore } from '../open-store.js'
import { printJson } from '../output.js'
import { personAtTerminal } from '../prompt.js'
import { RunView, showPrompts } from '../run-view.js'
import { mayNameSeveral, type RunWords } from '../run-words.js'
import { UsageError } from '../usage-error.js'

export interface RunOptions {
  id: string
  inputs?: string
  json?: boolean
  yes?: boolean
  plan?: boolean
  resume?: string
  remote?: boolean
  inputWords?: string[]
  wantsHelp?: boolean
}

/** One id of the command line. */
interface Part {
  call: Call
  /** Known once the call is admitted. */
  action?: Action
}

export async function run(
  options: RunOptions,
  more?: Pick<Call, 'detach' | 'sessionId' | 'orCommand'>,
  store = openStore(),
): Promise<number> {
  if (options.wantsHelp) return (await import('./run-help.js')).runHelp(store, options.id)
  let words = await wordsOfSeveral(store, options)
  const named = words?.named.map(({ action }) => action) ?? []
  if (named.length > 1) {
    await (await import('../several-ids.js')).requireAnOrder(store, named, { ...options, ...more })
  }

  let signal: AbortSignal | undefined = undefined
  const parts = [options.id, ...named.slice(1).map(({ id }) => id)].map((id, index) => {
    const readInputs = async (action: Action): Promise<GivenInputs> => {
      part.action = action
      words ??= await wordsFor(store, action, options)
      return givenInputs(store, words, index, { ...options, signal })
    }
    const part: Part = { call: { id, caller: 'cli', readInputs, resume: options.resume, ...more } }
    return part
  })
  const calls = parts.map(({ call }) => call)
  if (options.remote) {
    return (await import('../../ci/remote.js')).runRemotely(store, calls[0]!, options)
  }
  if (options.plan) {
    const { showPlans } = await import('../plan-view.js')
    return showPlans(store, calls, { json: options.json, terminal: hasTerminal() })
  }

  signal = interruptSignal()
  const { results, view } = await invokeAndShow(store, parts, options, signal)
  if (options.json) printJson(parts.length > 1 ? results : results[0])
  const last = results.at(-1)!
  if (!last.error) return 0
  const passesStatusOn = words?.flags['exit-code']
  if (passesStatusOn && view?.lostItsReader(last)) return BROKEN_PIPE
  return (passesStatusOn && statusOfCommand(last)) || EXIT_CODES[last.error.code]
}

/** `ops <id>`, whose word may be a mistyped command, also where there is no repository. */
export async function runByIdAlone(options: RunOptions): Promise<number> {
  let store: ScriptStore
  try {
    store = openStore()
  } catch (error) {
    const nearest = didYouMean(options.id, COMMAND_WORDS)
    throw nearest ? new UsageError(`There is no command ${quote(options.id)}.${nearest}`) : error
  }
  return run(options, { orCommand: true }, store)
}

/** Further ids must be known before the first call is made. */
async function wordsOfSeveral(
  store: ScriptStore,
  options: RunOptions,
): Promise<RunWords | undefined> {
  if (!mayNameSeveral(options.inputWords ?? [])) return undefined
  try {
    return await wordsFor(store, (await loadAction(store, options.id)).action, options)
  } catch (error) {
    // The call meets the same fault, and gives it as a Result with an audit record.
    if (error instanceof Failure) return undefined
    throw error
  }
}

async function invokeAndShow(
  store: ScriptStore,
  parts: readonly Part[],
  options: RunOptions,
  signal: AbortSignal,
): Promise<{ results: Result[]; view: RunView | undefined }> {
  const streams = await streamsFor(options)
  const newView = (): RunView | undefined =>
    options.json ? undefined : new RunView(store.root, streams)
  // The view of the call that runs, and before any does, of the question.
  let view = newView()
  let running: Part | undefined
  const finish = async (result: Result): Promise<void> => {
    const { steps, exec } = running?.action ?? {}
    // Alone, a call that has not run here has the Result of an agent's request.
    if (running ?? result.error ?? parts.length === 1) {
      await view?.finish(result, { isWorkflow: !!steps, isScript: !exec })
    } else view?.announce(`${result.actionId} has run already`)
    running = undefined
  }
  const calls = parts.map((part, index): Call => {
    let onEvent: NonNullable<Call['onEvent']> = showPrompts(streams)
    const onStart = (): void => {
      running = part
      if (parts.length > 1) view?.announce(part.action?.id ?? '')
      if (index > 0) view = newView()
      onEvent = view?.onEvent ?? onEvent
    }
    return { ...part.call, signal, onStart, onEvent: (event) => onEvent(event), onDone: finish }
  })

  const { approve, canAsk } = personAtTerminal(options.yes, streams.terminal)
  // Each view listens for the end of stdout.
  process.stdout.setMaxListeners(process.stdout.getMaxListeners() + parts.length)
  const results = await invokeInOrder(store, calls, {
    terminal: hasTerminal(),
    streams,
    showsOutput: !options.json,
    canAsk,
    onReady: () => view?.onReady(),
    approve: (request) => (view?.whileAsking(approve) ?? approve)(request),
  })
  await finish(results.at(-1)!)
  return { results, view }
}

export function hasTerminal(): boolean {
  return isatty(0) && isatty(1)
}

/** `--inputs -` uses stdin up, and `--json` shows no output. */
export async function streamsFor({ inputs, json }: RunOptions): Promise<OwnStreams> {
  return {
    ...(await ownStreams()),
    ...(inputs === '-' && { stdin: 'none' }),
    ...(json && { stdout: 'none', stderr: 'none', together: false }),
  }
}
