import { hashOf } from '../base/hash.js'
import type { Action } from './action.js'

/** The `sourceHash` of a record: the hash of a script, joined with its `sources` as they are now. */
export async function withSourceFiles(
  root: string,
  action: Action,
  scriptHash: string,
): Promise<string> {
  if (!action.sources) return scriptHash
  const { hashSourceFiles } = await import('./source-files.js')
  return hashOf(JSON.stringify([scriptHash, ...hashSourceFiles(root, [action])]))
}
