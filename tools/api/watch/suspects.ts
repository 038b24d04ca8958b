// Tells the files that a run writes from those that a person saves while it goes on. The system does
// not say who wrote a file, so this goes by how each one behaves.

const RUNS_IN_A_ROW = 2
/** For a file that looks like a person's work, since a person may well save during two runs. */
const RUNS_IN_A_ROW_IF_EDITED = 5

export class Suspects {
  /** For each file that changed in the last run: in how many runs in a row it has. */
  private streaks = new Map<string, number>()
  private changedInThisRun = new Set<string>()
  private readonly leftOut = new Set<string>()
  private readonly edited = new Set<string>()
  /** Those of `edited` that some whole run has left alone. */
  private readonly spared = new Set<string>()
  private hasRun = false

  /** The file changed while nothing ran, so it was not a run that changed it. */
  noteEdit(path: string): void {
    if (this.hasRun && !this.streaks.has(path)) this.spared.add(path)
    this.edited.add(path)
    this.streaks.delete(path)
    this.changedInThisRun.delete(path)
    this.leftOut.delete(path)
  }

  isEdited(path: string): boolean {
    return this.edited.has(path)
  }

  isLeftOut(path: string): boolean {
    return this.leftOut.has(path)
  }

  /** For a file that has changed in this run. */
  runsInARow(path: string): number {
    return (this.streaks.get(path) ?? 0) + 1
  }

  noteChangeInRun(path: string, { mayBeEdit }: { mayBeEdit: boolean }): void {
    this.changedInThisRun.add(path)
    const limit = mayBeEdit || this.spared.has(path) ? RUNS_IN_A_ROW_IF_EDITED : RUNS_IN_A_ROW
    if (this.runsInARow(path) >= limit) this.leftOut.add(path)
  }

  endRun(): void {
    const changed = this.changedInThisRun
    this.streaks = new Map([...changed].map((path) => [path, this.runsInARow(path)]))
    for (const path of this.leftOut) if (!changed.has(path)) this.leftOut.delete(path)
    this.changedInThisRun = new Set()
    this.hasRun = true
  }
}
