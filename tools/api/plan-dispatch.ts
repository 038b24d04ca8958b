// Refuses here what GitHub or `ops ci` would refuse there. Sends nothing.
import { randomUUID } from 'node:crypto'
import { isRecord } from '../base/json.js'
import type { Action } from '../catalog/action.js'
import { environmentIn } from '../catalog/environments.js'
import {
  dispatchArgs,
  hasRoomForMarker,
  MARKER_INPUT,
  workflowFileName,
} from '../catalog/github-triggers.js'
import type { Graph } from '../catalog/graph.js'
import type { Caller } from '../define/caller.js'
import { Failure } from '../define/failure.js'
import type { InputValues } from '../define/inputs.js'
import type { Dispatch } from '../github/dispatch.js'
import { describeCallers, refusalOf } from '../policy/gate.js'
import { git } from '../process/git.js'
import { requireEnvironments } from '../run/admission/environment.js'
import { askerInRun } from '../run/admission/in-run.js'
import { checkInputs } from '../run/admission/inputs.js'
import { questionsUpFront } from '../run/admission/questions.js'
import type { GivenInputs } from '../run/model/call.js'
import { requireEnvironment } from './reviewer.js'

const MOST_INPUT_CHARACTERS = 65_535

/** On GitHub the caller is `ci`, which may do more than an agent, a hook or the panel. */
export function requireDispatchingCaller(caller: Caller): void {
  if (caller === 'cli' || caller === 'ci') return
  const from = describeCallers([caller])
  throw new Failure('DENIED', `--remote may not be used from ${from}. Ask a person to run it.`)
}

export function requireDispatchable(action: Action, graph: Graph): void {
  const refusal = action.on?.dispatch
    ? refusalOf({ caller: 'ci', actions: graph.reach(action) })
    : `${action.id} has no dispatch trigger. Add on: { dispatch: true } to ${action.source}, run ".ops/ops gen" and push.`
  if (refusal) throw new Failure('DENIED', refusal)
}

/** What to send for these inputs. */
export async function planDispatch(
  root: string,
  action: Action,
  graph: Graph,
  given: GivenInputs,
): Promise<{ wanted: Dispatch; inputs: InputValues }> {
  const values = await checkRemoteInputs(root, action, given)
  requireEnvironments({ caller: 'ci' }, graph, action, values)
  const marker = hasRoomForMarker(action) ? randomUUID() : undefined
  const inputs = asFields(action, values, given)
  if (marker) inputs[MARKER_INPUT] = marker
  if (JSON.stringify(inputs).length > MOST_INPUT_CHARACTERS) {
    throw new Failure(
      'LIMIT_EXCEEDED',
      'GitHub takes 65,535 characters of inputs. Commit long text as a file, and pass its path.',
    )
  }
  const ref = await currentBranch(root)
  const call = { root, graph, action, inputs: values }
  if (questionsUpFront(call).length > 0 || askerInRun(call)) {
    requireEnvironment(action, environmentIn(action, values))
  }
  return { wanted: { workflow: workflowFileName(action.id), ref, inputs, marker }, inputs: values }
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
