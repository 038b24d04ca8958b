import { Document, visit } from 'yaml'
import type { Action } from '../../catalog/action.js'
import {
  githubTriggersOf,
  hasRoomForMarker,
  jobEnvironmentOf,
  MARKER_INPUT,
  workflowFileName,
} from '../../catalog/github-triggers.js'
import { Graph } from '../../catalog/graph.js'
import { NOTICE, SIGNATURE, type Emitter } from '../generated-file.js'
import { eventsOf, label } from '../github/events.js'
import { jobOf, type JobFacts } from '../github/job.js'
import { annotatePins, keepNewerPins } from '../github/pins.js'

export const WORKFLOWS_FOLDER = '.github/workflows'

const STORED_SECRET = /^\$\{\{ secrets\.(?!GITHUB_TOKEN )/
/** Not every GitHub plan has environments, so ops names none unless the script does. */
const REPOSITORY_SECRET_NOTE = 'zizmor: ignore[secrets-outside-env] github.environment is not set'

/** The text names its file, so ops gen leaves alone a copy that has another name. */
export function workflowSignature(fileName: string): string {
  return `# ${fileName}: ${SIGNATURE}`
}

export const emitGitHubWorkflows: Emitter = ({ actions, config }, packages) => {
  const graph = new Graph(actions)
  return actions
    .filter((action) => githubTriggersOf(action).length > 0)
    .map((action) => {
      const fileName = workflowFileName(action.id)
      const workflow = workflowOf({ action, reached: graph.reach(action), config, packages })
      const contentOver = (existing: string): string =>
        `# ${fileName}: ${NOTICE}\n${toYaml(workflow, action, existing)}`
      return {
        path: `${WORKFLOWS_FOLDER}/${fileName}`,
        content: contentOver(''),
        contentOver,
        signature: workflowSignature(fileName),
      }
    })
}

function workflowOf(facts: JobFacts): object {
  const { action, reached } = facts
  const marker = `inputs.${MARKER_INPUT}`
  const exclusive = reached.find((each) => each.exclusive)
  return {
    name: label(action.name),
    // With an empty name, GitHub chooses its usual one.
    'run-name':
      action.on?.dispatch && hasRoomForMarker(action)
        ? `\${{ ${marker} && format('${action.id} {0}', ${marker}) || '' }}`
        : undefined,
    on: eventsOf(action),
    permissions: {},
    concurrency: exclusive && {
      group: `ops-${exclusive.id}`,
      'cancel-in-progress': false,
      // Without it, a newer run cancels the one that waits.
      queue: facts.config.github?.enterpriseServer ? undefined : 'max',
    },
    jobs: { [action.id]: jobOf(facts) },
  }
}

function toYaml(workflow: object, action: Action, existing: string): string {
  // Older readers of YAML take a bare `no` or `1:30` for something other than text.
  const document = new Document(workflow, { compat: 'yaml-1.1', aliasDuplicateObjects: false })
  visit(document, {
    Scalar(_, node) {
      const text = String(node.value)
      const isRepositorySecret = !jobEnvironmentOf(action) && STORED_SECRET.test(text)
      if (isRepositorySecret) node.comment = ` ${REPOSITORY_SECRET_NOTE}`
    },
  })
  annotatePins(document)
  keepNewerPins(document, existing)
  return document.toString({ lineWidth: 0 }).replace(/^"on":/m, 'on:')
}
