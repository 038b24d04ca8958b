import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Result } from '../define/result.js'
import { STATE_FILE_MODE, STATE_FOLDER, stateFolder } from './folder.js'

export function dataFileOf(runId: string): string {
  return `${STATE_FOLDER}/data/${runId}.json`
}

export function saveData(root: string, { runId, data }: Result): string | null {
  try {
    stateFolder(root, 'data')
    // Indented, so that it can be read and searched by the line.
    writeFileSync(join(root, dataFileOf(runId)), `${JSON.stringify(data, null, 1)}\n`, {
      mode: STATE_FILE_MODE,
    })
    return dataFileOf(runId)
  } catch {
    return null // `truncated` still says that something is missing.
  }
}
