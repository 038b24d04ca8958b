import { join } from 'node:path'
import type { Result } from '../define/result.js'
import { writeStateFile } from './files.js'
import { STATE_FOLDER, stateFolder } from './folder.js'

export function dataFileOf(runId: string): string {
  return `${STATE_FOLDER}/data/${runId}.json`
}

export function saveData(root: string, { runId, data }: Result): string | null {
  try {
    stateFolder(root, 'data')
    // Indented, so that it can be read and searched by the line.
    const path = join(root, dataFileOf(runId))
    writeStateFile(path, JSON.stringify(data, null, 1))
    // Apart, since joining the two would copy up to 10 MB.
    writeStateFile(path, '\n', 'a')
    return dataFileOf(runId)
  } catch {
    return null // `truncated` still says that something is missing.
  }
}

export function shownFileOf(requestId: string): string {
  return `${STATE_FOLDER}/data/${requestId}.shown.txt`
}

/** Keeps what a person saw of a request before they approved it. */
export function saveShown(root: string, requestId: string, text: string): void {
  stateFolder(root, 'data')
  writeStateFile(join(root, shownFileOf(requestId)), text)
}
