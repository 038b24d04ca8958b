import { join } from 'node:path'
import type { Graph } from '../../catalog/graph.js'
import type { Step } from '../../catalog/step.js'
import { statsOf } from './files.js'
import { matchStaged } from './match.js'
import { isUtf8Name, type Change, type Repository } from './repository.js'
import { StepTurns } from './step-turns.js'

/** Stands in for staging under `--all-files`: steps get every tracked match, and nothing is moved. */
export class AllFiles {
  private readonly turns: StepTurns

  constructor(
    graph: Graph,
    private readonly repository: Repository,
  ) {
    this.turns = new StepTurns(graph)
  }

  /** Listed anew for each step, since the one before may have removed a file. */
  async inputsFor(
    staged: NonNullable<Step['staged']>,
  ): Promise<Record<string, string[]> | undefined> {
    const { top, prefix } = this.repository
    const tracked = [...(await this.repository.entries())].map(([path, line]): Change => ({
      path,
      status: 'M',
      mode: line.slice(0, 6),
    }))
    const isThere = ({ path }: Change): boolean =>
      !isUtf8Name(path) || statsOf(join(top, path))?.isFile() === true
    return matchStaged(tracked.filter(isThere), prefix, staged)
  }

  async hideUnstaged(): Promise<void> {}

  aroundStep<End extends { status: string }>(
    workflowRunId: string,
    step: Step,
    work: () => Promise<End>,
  ): Promise<End> {
    return this.turns.take(workflowRunId, step, work)
  }
}
