import { withoutUndefined, type Json } from '../../base/json.js'
import { checkScript } from '../../catalog/check-script.js'
import { isError } from '../../catalog/problem.js'
import { LIMITS } from '../../define/limits.js'
import { fitsNeeds, reachedBy, stepsFor, withoutRepeats, type Linked } from './dependencies.js'
import { Skip, type Draft } from './entry.js'
import { withSuffix } from './names.js'
import { scriptText } from './script-text.js'

export interface Converted {
  linked: Linked
  /** By id. */
  scripts: Map<string, string>
  notes: string[]
}

/** Gives a free id, and the first line of its script. `part` names a second script of an entry. */
export type Claim = (wanted: string, part?: string) => { id: string; origin: string }

/** The script of one entry, or two where its command has to be the last step of a workflow. */
export function toScripts(draft: Draft, wantedId: string, all: Linked[], claim: Claim): Converted {
  const inSequence = draft.order !== 'parallel'
  const notes = [...draft.notes]
  const definition = withoutUndefined(draft.definition)
  const depth = 1 + all.reduce((most, each) => Math.max(most, each.depth), 0)
  if (depth > LIMITS.nestedCalls) {
    throw new Skip('Its dependencies are nested more than 16 deep. Flatten them.')
  }
  if (definition.agentTool && !all.every(({ agentTool }) => agentTool)) {
    definition.agentTool = false
    notes.push('It is no agent tool, since it needs an action that is none.')
  }
  if (draft.steps) {
    const workflow = { ...definition, steps: draft.steps }
    check(workflow)
    const { id, origin } = claim(wantedId)
    const linked = {
      id,
      inputs: definition.inputs ?? {},
      agentTool: false,
      dependencies: [],
      depth,
    }
    return { linked, scripts: new Map([[id, scriptText(origin, workflow)]]), notes }
  }
  check({ command: 'true', ...definition })
  if (draft.order === 'needs') refuseRequiredInputs(all)

  const dependencies = withoutRepeats(all, inSequence)
  const { id, origin } = claim(wantedId)
  const { name, description, category, panelEntry, agentTool, command } = definition
  const own = {
    inputs: definition.inputs ?? {},
    agentTool: agentTool ?? false,
    dependencies,
    depth,
  }
  if (command && (draft.order === 'needs' || fitsNeeds(dependencies, inSequence))) {
    const needs = dependencies.length > 0 ? dependencies.map((each) => each.id) : undefined
    const first = { name, description, category, needs }
    const text = scriptText(origin, { ...first, ...definition })
    return { linked: { id, ...own }, scripts: new Map([[id, text]]), notes }
  }

  const scripts = new Map<string, string>()
  let last: Linked | undefined
  if (command) {
    const part = claim(withSuffix(id, 'command'), 'its command')
    last = { ...own, id: part.id }
    scripts.set(
      part.id,
      scriptText(part.origin, { ...definition, name: `${name} (command)`, panelEntry: false }),
    )
    notes.push(`It is a workflow, whose last step, ${part.id}, has its command.`)
  }
  const reached = dependencies.flatMap((each) => [...reachedBy([each])])
  if (new Set(reached).size < reached.length) {
    notes.push('Several of its steps depend on the same task, which may run more than once.')
  }
  const inputs = Object.fromEntries(
    [...dependencies, own].flatMap((each) => Object.entries(each.inputs)),
  )
  const workflow = {
    name,
    description,
    category,
    panelEntry,
    inputs: Object.keys(inputs).length > 0 ? inputs : undefined,
  }
  check({ ...withoutUndefined(workflow), command: 'true' })
  scripts.set(
    id,
    scriptText(origin, { ...workflow, steps: stepsFor(dependencies, inSequence, last) }),
  )
  return { linked: { id, ...own, inputs }, scripts, notes }
}

function refuseRequiredInputs(needed: Linked[]): void {
  const unfit = needed.find(({ inputs }) => Object.values(inputs).some(({ required }) => required))
  if (unfit) {
    throw new Skip(`It needs ${unfit.id}, which cannot run without an input. Give that a default.`)
  }
}

/** Applies the checks of `ops gen`, so that an import never writes a script that fails them. */
function check(definition: object): void {
  const plain = JSON.stringify(definition)
  if (Buffer.byteLength(plain) > LIMITS.argumentBytes) {
    throw new Skip('It is over 128 KiB, the limit for a command. Move it into a script.')
  }
  const kind = 'steps' in definition ? 'workflow' : 'action'
  const loaded = { kind, definition: JSON.parse(plain) as Json } as const
  const problem = checkScript('', { id: 'imported', source: '' }, loaded).problems.find(isError)
  if (problem) throw new Skip(`As a script it would be wrong: ${problem.message}`)
}
