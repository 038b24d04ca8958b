// How a record in the state names its process, and whether that process still runs.
import { join } from 'node:path'
import type { Life } from '../process/alive.js'
import { holdLifeline, lifeOf, type Holder } from '../process/lifeline.js'
import { stateFolder, statePath } from './folder.js'

export const LIFELINES = 'lifelines'

export function ownLifeline(root: string): string {
  return holdLifeline(stateFolder(root, LIFELINES))
}

export function lifeOfHolder(root: string, holder: Holder): Life {
  return lifeOf(join(statePath(root), LIFELINES), holder)
}
