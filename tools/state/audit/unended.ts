// Each run that has a start record and no end has a file, which names the lifeline of its process.
import { unlinkSync } from 'node:fs'
import { textIfThere } from '../../base/files.js'
import { writeStateFile } from '../files.js'
import { stateFolder, statePath } from '../folder.js'
import { ownLifeline } from '../holders.js'
import { RUN_ID_PATTERN } from '../run-id.js'

const FOLDER = 'unended'

export function noteStart(root: string, runId: string): void {
  try {
    const file = `${stateFolder(root, FOLDER)}/${runId}`
    writeStateFile(file, ownLifeline(root))
  } catch {
    // The pid in the record then has to do.
  }
}

export function noteEnd(root: string, runId: string): void {
  try {
    unlinkSync(fileOf(root, runId))
  } catch {
    // No one asks about a run that has its end record.
  }
}

export function lifelineOfRun(root: string, runId: string): string | undefined {
  if (!RUN_ID_PATTERN.test(runId)) return undefined
  return textIfThere(fileOf(root, runId)) || undefined
}

function fileOf(root: string, runId: string): string {
  return `${statePath(root)}/${FOLDER}/${runId}`
}
