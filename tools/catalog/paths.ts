import { posix } from 'node:path'

// All relative to the repository root.
export const OPS_FOLDER = '.ops'
export const CONFIG_FILE = '.ops/ops.config.ts'
export const LAUNCHER = '.ops/ops'
export const GENERATED_FOLDER = '.ops/generated'
export const TOOLS_FOLDER = '.ops/generated/tools'
export const STATE_FOLDER = '.ops/.state'
export const ACTIONS_FILE = '.ops/generated/actions.json'

/** Judges a path from the root by its text alone, which is the same in every checkout. */
export function leavesTheRoot(path: string): boolean {
  return /^(\/|\.\.(\/|$))/.test(posix.normalize(path))
}
