import { join } from 'node:path'
import { textIfThere } from '../base/files.js'
import type { Catalog } from '../catalog/action.js'
import { workflowFileName } from '../catalog/github-triggers.js'
import { emitGitHubWorkflows, WORKFLOWS_FOLDER } from '../generate/emitters/github-workflows.js'
import { pinsIn, type Pin } from '../generate/github/pins.js'
import type { Base } from './base.js'
import { readBlobs } from './git.js'
import type { FieldChange } from './report.js'

/** By id: the pins that a workflow keeps against ops and the script, and that the base lacked. */
export function findChangedPins(
  root: string,
  { top, prefix, commit }: Base,
  head: Catalog,
): Map<string, FieldChange[]> {
  const files = emitGitHubWorkflows(head, [])
  const earlier = readBlobs(
    top,
    files.map(({ path }) => `${commit}:${prefix}${path}`),
  )
  const idOf = new Map(
    head.actions.map(({ id }) => [`${WORKFLOWS_FOLDER}/${workflowFileName(id)}`, id]),
  )
  return new Map(
    files.map(({ path, content, contentOver }, index) => {
      const own = pinsIn(content)
      const before = pinsIn(earlier[index] ?? '')
      const changes = pinsIn(contentOver!(textIfThere(join(root, path)) ?? ''))
        .filter((pin) => ![...own, ...before].some((known) => isSame(known, pin)))
        .map((pin) => ({
          field: `github.pins.${pin.action}`,
          before: describe([...before, ...own].find(({ action }) => action === pin.action)!),
          after: describe(pin),
          widened: 'its GitHub job runs another commit of this action',
        }))
      return [idOf.get(path)!, changes]
    }),
  )
}

function isSame(left: Pin, right: Pin): boolean {
  return left.action === right.action && left.commit === right.commit
}

function describe({ commit, comment }: Pin): string {
  return comment ? `${commit} (${comment})` : commit
}
