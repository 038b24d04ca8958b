import { Turns } from '../../base/turns.js'
import type { Action } from '../../catalog/action.js'
import type { Graph } from '../../catalog/graph.js'
import type { Step } from '../../catalog/step.js'

/** A fix runs alone, or the changes of another step would be lost, or staged as if the fix made them. */
export class StepTurns {
  /** By the run of a workflow. */
  private readonly turns = new Map<string, Turns>()

  constructor(private readonly graph: Graph) {}

  take<End>(workflowRunId: string, step: Step, work: () => Promise<End>): Promise<End> {
    const reached = this.graph.reach(this.graph.get(step.uses))
    const turns = this.turns.get(workflowRunId) ?? new Turns()
    this.turns.set(workflowRunId, turns)
    if (step.fix || reached.some(hasFix)) return turns.alone(work)
    return reached.every(({ effect }) => effect === 'read') ? work() : turns.shared(work)
  }
}

export function hasFix({ steps = {} }: Action): boolean {
  return Object.values(steps).some(({ fix }) => fix)
}
