import type { Graph } from '../../catalog/graph.js'
import { staysUp } from '../../catalog/stays-up.js'
import { ancestorsOf, COMPUTED, inRunOrder, type Steps } from '../../catalog/step.js'
import type { FinishedStep } from '../../state/journal.js'

/** Of the steps that an earlier run or attempt finished, those that need not run again. */
export function stepsNotToRepeat(
  graph: Graph,
  steps: Steps,
  finished: ReadonlyMap<string, FinishedStep> = new Map(),
): Map<string, FinishedStep> {
  const kept = new Map<string, FinishedStep>()
  const toBeRead = new Set<string>()
  // Last first, since a step that runs again may need the true data of those before it.
  for (const [name, step] of finished.size > 0 ? inRunOrder(steps).reverse() : []) {
    const earlier = finished.get(name)
    // Staged steps run again: the index may have changed, and earlier fixes were undone.
    const runsAgain = step.always || step.staged || step.fix || staysUp(graph, step.uses)
    if (earlier?.uses === step.uses && !runsAgain && !(earlier.masked && toBeRead.has(name))) {
      kept.set(name, earlier)
    } else if (Object.values(step).includes(COMPUTED)) {
      for (const ancestor of ancestorsOf(steps, name)) toBeRead.add(ancestor)
    }
  }
  return kept
}
