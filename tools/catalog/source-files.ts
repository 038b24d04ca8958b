// The files that an action's `sources` name. All paths are relative to the root.
import { join } from 'node:path'
import { hashFile } from '../base/hash.js'
import type { Action } from './action.js'
import { findFilesSync } from './find-files.js'

type WithSources = Pick<Action, 'sources'>

/** Sorted. What git ignores counts too, since whoever can edit a source can have it ignored. */
export function sourceFilesOf(root: string, actions: readonly WithSources[]): string[] {
  // Each action's list by itself, so that what one excludes is not lost to another.
  const files = actions.flatMap(({ sources }) => (sources ? findFilesSync(root, sources) : []))
  return [...new Set(files)].sort()
}

/** From each of those files to the hash of its content. */
export function hashSourceFiles(
  root: string,
  actions: readonly WithSources[],
): Map<string, string | null> {
  return new Map(sourceFilesOf(root, actions).map((file) => [file, hashFile(join(root, file))]))
}
