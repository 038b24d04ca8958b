import { visible } from '../../base/visible.js'
import type { Action, Arg } from '../../catalog/action.js'
import {
  dispatchFields,
  hasRoomForMarker,
  MARKER_INPUT,
  schedulesOf,
} from '../../catalog/github-triggers.js'
import { traitsOf } from '../../catalog/input-types.js'

/** The workflow's `on`. */
export function eventsOf(action: Action): object {
  const { dispatch, schedule, push, pullRequest, mergeGroup } = action.on ?? {}
  const filter = (value?: boolean | object): object | undefined =>
    value === true ? {} : value || undefined
  return {
    workflow_dispatch: dispatch ? { inputs: dispatchInputs(action) } : undefined,
    schedule:
      schedule && schedulesOf(action).map((each) => ({ ...each, cron: oneLine(each.cron) })),
    push: filter(push),
    pull_request: filter(pullRequest),
    merge_group: filter(mergeGroup),
  }
}

/** Text on one line, with each `${{` broken up so that GitHub does not evaluate it. */
export function label(text: string): string {
  return visible(oneLine(text)).replaceAll('${{', '$ {{')
}

function dispatchInputs(action: Action): object {
  const marker = {
    description: 'Leave empty. A run that ops starts with --remote is found by it.',
    type: 'string',
  }
  return {
    ...Object.fromEntries(dispatchFields(action).map((arg) => [arg.name, dispatchInput(arg)])),
    [MARKER_INPUT]: hasRoomForMarker(action) ? marker : undefined,
  }
}

function dispatchInput(arg: Arg): object {
  const formType = formTypeOf(arg)
  const isMenu = formType === 'choice'
  const value = arg.list && arg.default !== null ? JSON.stringify(arg.default) : arg.default
  const notes = [arg.list && 'a JSON list', !isMenu && arg.options?.join(', ')]
    .filter(Boolean)
    .join(' of ')
  return {
    description: label(notes ? `${arg.description} (${notes})` : arg.description),
    type: formType,
    required: arg.required,
    // A default that is left out arrives as "", and ops fills it in.
    default: value !== null && survivesTheForm(String(value)) ? value : undefined,
    options: isMenu ? arg.options : undefined,
  }
}

/** GitHub's own type for the field of its dispatch form. */
function formTypeOf(arg: Arg): string {
  const { list, options } = arg
  const { json } = traitsOf(arg)
  if (list) return 'string'
  if (json !== 'string') return json === 'integer' ? 'number' : json
  // A menu always has an option selected, so it cannot say "not given".
  const alwaysHasValue = arg.required || arg.default !== null
  return alwaysHasValue && options?.every(survivesTheForm) ? 'choice' : 'string'
}

function survivesTheForm(text: string): boolean {
  return text !== '' && label(text) === text
}

function oneLine(text: string): string {
  return text.trim().replace(/\s+/g, ' ')
}
