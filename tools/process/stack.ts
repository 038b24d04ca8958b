import { fileURLToPath } from 'node:url'
import { DIST_FOLDER } from './installation.js'
import type { Position } from './protocol.js'

const FRAME = /^\s*at (?:async )?(?:.*? \()?((?:file:\/\/)?\/.*):(\d+):(\d+)\)?$/gm

/** The innermost frame in the user's own code: not Node's, a package's or ours. */
export function userPosition(stack = ''): Position | undefined {
  for (const [, place = '', line, column] of stack.matchAll(FRAME)) {
    const file = place.startsWith('file:') ? fileURLToPath(place) : place
    if (isUserFile(file)) return { file, line: Number(line), column: Number(column) }
  }
  return undefined
}

/** TypeScript counts wherever it is, since a package of shared actions ships its scripts. */
export function isUserFile(file: string): boolean {
  if (file.startsWith(DIST_FOLDER)) return false
  return /\.[cm]?tsx?$/.test(file) || !file.includes('/node_modules/')
}
