// Why a run failed. A message may quote output, so it is pruned as a log is, and is in no record.
import { join } from 'node:path'
import { textIfThere } from '../base/files.js'
import { writeStateFile } from './files.js'
import { STATE_FOLDER, stateFolder } from './folder.js'
import { RUN_ID_PATTERN } from './run-id.js'

const FOLDER = 'errors'

/** `message` is redacted already. */
export function saveErrorMessage(root: string, runId: string, message: string): void {
  try {
    writeStateFile(join(stateFolder(root, FOLDER), `${runId}.txt`), message)
  } catch {
    // The caller has the message, and the record has its code.
  }
}

export function savedErrorMessage(root: string, runId: string): string | undefined {
  if (!RUN_ID_PATTERN.test(runId)) return undefined
  return textIfThere(join(root, STATE_FOLDER, FOLDER, `${runId}.txt`))
}
