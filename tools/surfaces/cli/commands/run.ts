import { relative } from 'node:path'
import { isatty } from 'node:tty'
import type { GivenInputs } from '../../../api/inputs.js'
import type { Call } from '../../../api/invoke.js'
import { invoke } from '../../../api/invoke.js'
import { plan, type Plan } from '../../../api/plan.js'
import { isRecord } from '../../../base/json.js'
import type { Action } from '../../../catalog/action.js'
import { loadAction } from '../../../catalog/load-catalog.js'
import type { ScriptStore } from '../../../catalog/script-store.js'
import type { Approver } from '../../../define/approval.js'
import { EXIT_CODES } from '../../../define/result.js'
import { BROKEN_PIPE, statusOfCommand } from '../../../process/describe-exit.js'
import { ownStreams, type OwnStreams } from '../../../process/own-streams.js'
import { withMissingInputs } from '../ask/missing-inputs.js'
import { argRows } from '../describe-arg.js'
import { interruptSignal } from '../interrupts.js'
import { openStore } from '../open-store.js'
import { oneLine, print, printJson } from '../output.js'
import { printPlan } from '../plan-view.js'
import { programName } from '../program-name.js'
import { terminalApprover } from '../prompt.js'
import { readFlags } from '../read-flags.js'
import { readJsonInputs } from '../read-json.js'
import { isTakenBy, OWN_RUN_FLAGS, takeYieldingFlags } from '../run-arguments.js'
import { RunView, showPrompts } from '../run-view.js'
import { columns } from '../table.js'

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

export async function run(
  options: RunOptions,
  more?: Pick<Call, 'detach' | 'sessionId'>,
  store = openStore(),
): Promise<number> {
  if (options.wantsHelp) return runHelp(store, options)
  const { inputWords = [] } = options
  const streams = await streamsFor(options)
  const view = options.json ? undefined : new RunView(store.root, streams)
  const folder = relative(store.root, process.cwd())
  const cwd = folder && `${folder}/`

  let isWorkflow = false
  let isScript = false
  let passesStatusOn = false
  let signal: AbortSignal | undefined = undefined
  const readInputs = async (action: Action): Promise<GivenInputs> => {
    isWorkflow = action.steps !== undefined
    isScript = action.exec === undefined
    const taken = takeYieldingFlags(action, inputWords)
    passesStatusOn = taken.flags['exit-code'] ?? false
    const { values, problems } = readFlags(action, taken.inputWords, cwd)
    const fromFile = options.inputs === undefined ? {} : await readJsonInputs(options.inputs)
    const given = { values: isRecord(fromFile) ? { ...fromFile, ...values } : fromFile, problems }
    const asking = { root: store.root, action, cwd, signal }
    const mayAsk = !options.json && options.inputs !== '-'
    return {
      ...(mayAsk ? await withMissingInputs(given, asking) : given),
      force: taken.flags.force,
    }
  }
  const call: Call = {
    id: options.id,
    caller: 'cli',
    readInputs,
    resume: options.resume,
    ...more,
  }
  const terminal = isatty(0) && isatty(1)
  if (options.remote) return (await import('../../ci/remote.js')).runRemotely(store, call, options)
  if (options.plan) return showPlan(await plan(store, call, { terminal }), options)

  let ask: Approver | undefined
  const approve: Approver = (request) =>
    options.yes
      ? { by: '--yes' }
      : (ask ??= terminalApprover(process.stdin, process.stderr, streams.terminal))(request)
  signal = interruptSignal()
  const result = await invoke(
    store,
    { ...call, signal, onEvent: view?.onEvent ?? showPrompts(streams) },
    {
      terminal,
      streams,
      showsOutput: !options.json,
      approve: view?.whileAsking(approve) ?? approve,
    },
  )

  if (view) await view.finish(result, { isWorkflow, isScript })
  else printJson(result)
  if (!result.error) return 0
  if (passesStatusOn && view?.lostItsReader(result)) return BROKEN_PIPE
  return (passesStatusOn && statusOfCommand(result)) || EXIT_CODES[result.error.code]
}

/** `--inputs -` uses stdin up, and `--json` shows no output. */
async function streamsFor({ inputs, json }: RunOptions): Promise<OwnStreams> {
  return {
    ...(await ownStreams()),
    ...(inputs === '-' && { stdin: 'none' }),
    ...(json && { stdout: 'none', stderr: 'none', together: false }),
  }
}

function showPlan(planned: Plan, { json }: RunOptions): number {
  if (json) printJson(planned)
  else printPlan(planned)
  return 0
}

async function runHelp(store: ScriptStore, { id }: RunOptions): Promise<number> {
  const { action, graph } = await loadAction(store, id)
  const { printGuide } = await import('../guide-view.js')
  const rest = action.args.find((arg) => arg.rest)
  const ownFlags = Object.entries(OWN_RUN_FLAGS).filter(([name]) => !isTakenBy(action, name))
  const ownRows = ownFlags.map(([name, flag]): [string, string] => [
    `--${name}${flag.type === 'string' ? '=<value>' : ''}`,
    flag.describe,
  ])
  print(`${programName()} run ${action.id} [flags]${rest ? ` [-- ${rest.name}...]` : ''}\n`)
  print(`${oneLine(action.description)}\n`)
  if (action.args.length > 0) print(`Inputs:\n${columns(argRows(action.args))}\n`)
  printGuide(action, graph)
  print(`Options:\n${columns(ownRows)}`)
  return 0
}
