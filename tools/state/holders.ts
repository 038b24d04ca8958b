// How a record in the state names its process, and whether that process still runs.
import { join } from 'node:path'
import type { Life } from '../process/alive.js'
import { holdLifeline, holdLifelineSoon, lifeOf, type Holder } from '../process/lifeline.js'
import { stateFolder, statePath } from './folder.js'

export const LIFELINES = 'lifelines'

export function ownLifeline(root: string): string {
  return holdLifeline(stateFolder(root, LIFELINES))
}

/** Lets the lifeline be made beside other work. It never rejects: `ownLifeline` tries again. */
export async function prepareLifeline(root: string): Promise<void> {
  try {
    await holdLifelineSoon(stateFolder(root, LIFELINES))
  } catch {
    // The state or the temporary folder cannot be written.
  }
}

export function lifeOfHolder(root: string, holder: Holder): Life {
  return lifeOf(join(statePath(root), LIFELINES), holder)
}
