import type { Action } from '../../catalog/action.js'
import { Graph } from '../../catalog/graph.js'
import { howToGet } from '../../catalog/known-programs.js'
import { describeRequirement, groupRequirements } from '../../catalog/requirements.js'
import { examplesOf } from '../../generate/examples.js'
import { notesAsHtml } from '../../generate/notes.js'
import type { GuideView } from './protocol.js'

export function guideOf(action: Action, actions: readonly Action[]): GuideView {
  return {
    programs: groupRequirements(new Graph(actions).reach(action)).map(([requirement]) => ({
      name: describeRequirement(requirement),
      hint: howToGet(requirement) ?? '',
    })),
    examples: examplesOf(action),
    notesHtml: notesAsHtml(action.notes ?? ''),
  }
}
