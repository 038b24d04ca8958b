import { randomUUID } from 'node:crypto'
import { isRecord } from '../base/json.js'
import type { Action } from '../catalog/action.js'
import { definitionFailure } from '../catalog/diagnostics.js'
import {
  dispatchArgs,
  hasRoomForMarker,
  MARKER_INPUT,
  workflowFileName,
} from '../catalog/github-triggers.js'
import { loadAction } from '../catalog/load-catalog.js'
import type { ScriptStore } from '../catalog/script-store.js'
import { Failure } from '../define/failure.js'
import type { InputValues } from '../define/inputs.js'
import type { Dispatch } from '../github/dispatch.js'
import { describeCallers, refusalOf } from '../policy/gate.js'
import { git } from '../process/git.js'
import { checkInputs, type GivenInputs } from '../run/admission/inputs.js'
import { questionsUpFront } from '../run/admission/questions.js'
import type { Call } from '../run/model/call.js'
import { newRun } from '../run/invoke.js'

const MOST_INPUT_CHARACTERS = 65_535

export interface PlannedDispatch {
  action: Action
  dispatch: Dispatch
  needsApproval: boolean
}

/** Refuses here what GitHub or `ops ci` would refuse there. Sends nothing. */
export async function planDispatch(store: ScriptStore, call: Call): Promise<PlannedDispatch> {
  const { caller } = newRun(call)
  // The run's caller would be `ci`, which may do more than the one who asks.
  if (caller !== 'cli' && caller !== 'ci') {
    const from = describeCallers([caller])
    throw new Failure('DENIED', `--remote may not be used from ${from}. Ask a person to run it.`)
  }
  const { action, graph, errors } = await loadAction(store, call.id)
  if (errors.length > 0) throw await definitionFailure(store.root, errors)
  const refusal = action.on?.dispatch
    ? refusalOf({ caller: 'ci', actions: graph.reach(action) })
    : `${action.id} has no dispatch trigger. Add on: { dispatch: true } to ${action.source}, run ".ops/ops gen" and push.`
  if (refusal) throw new Failure('DENIED', refusal)

  const given = (await call.readInputs?.(action)) ?? { values: call.inputs }
  const values = await checkRemoteInputs(store.root, action, given)
  const marker = hasRoomForMarker(action) ? randomUUID() : undefined
  const inputs = asFields(action, values, given)
  if (marker) inputs[MARKER_INPUT] = marker
  if (JSON.stringify(inputs).length > MOST_INPUT_CHARACTERS) {
    throw new Failure(
      'LIMIT_EXCEEDED',
      'GitHub takes 65,535 characters of inputs. Commit long text as a file, and pass its path.',
    )
  }
  const ref = await currentBranch(store.root)
  return {
    action,
    dispatch: { workflow: workflowFileName(action.id), ref, inputs, marker },
    needsApproval: questionsUpFront(graph, action.id, values).length > 0,
  }
}

function checkRemoteInputs(root: string, action: Action, given: GivenInputs): Promise<InputValues> {
  const args = dispatchArgs(action)
  const fixed = action.args.find((arg) => !args.includes(arg) && isGiven(given, arg.name))
  if (!fixed) return checkInputs(root, { ...action, args }, given)
  throw new Failure(
    'INVALID_INPUT',
    `On GitHub, github.matrix gives "${fixed.name}". Leave it out.`,
  )
}

/** Defaults are left to the script that GitHub has. */
function asFields(
  { args }: Action,
  values: InputValues,
  given: GivenInputs,
): Record<string, string> {
  const fields = Object.entries(values)
    .filter(([name]) => isGiven(given, name))
    .map(([name, value]): [string, string] => {
      if (value === '' && args.find((arg) => arg.name === name)?.default !== '') {
        const message = `On GitHub an empty "${name}" counts as not given. Leave it out, or give it a value.`
        throw new Failure('INVALID_INPUT', message)
      }
      return [name, typeof value === 'string' ? value : JSON.stringify(value)]
    })
  return Object.fromEntries(fields)
}

function isGiven({ values }: GivenInputs, name: string): boolean {
  return isRecord(values) && Object.hasOwn(values, name) && values[name] !== null
}

async function currentBranch(root: string): Promise<string> {
  const branch = (await git(['branch', '--show-current'], { cwd: root })).trim()
  if (branch) return branch
  throw new Failure('UNAVAILABLE', 'GitHub runs a branch, and HEAD is on none. Switch to one.')
}
