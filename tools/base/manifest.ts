import { join } from 'node:path'
import { textIfThere } from './files.js'
import { recordOf } from './json.js'

/** The fields of a package.json. One that is missing or broken has none. */
export function readManifest(folder: string, file = 'package.json'): Record<string, unknown> {
  try {
    return recordOf(JSON.parse(textIfThere(join(folder, file)) ?? '{}'))
  } catch {
    return {}
  }
}
