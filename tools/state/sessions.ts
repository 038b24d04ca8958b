// The calls of each conversation, for processes that share one. An append-only file each.
import { join } from 'node:path'
import { messageOf } from '../base/errors.js'
import { textIfThere } from '../base/files.js'
import { hashOf } from '../base/hash.js'
import { Failure } from '../define/failure.js'
import { writeStateFile } from './files.js'
import { STATE_FOLDER, stateFolder, statePath } from './folder.js'

const FOLDER = 'sessions'

export function appendToSession(root: string, sessionId: string, entry: object): void {
  try {
    const file = join(stateFolder(root, FOLDER), fileName(sessionId))
    // The first newline ends a torn line.
    writeStateFile(file, `\n${JSON.stringify(entry)}\n`, 'a')
  } catch (error) {
    const message = `Cannot count the call in ${STATE_FOLDER}/: ${messageOf(error)}.`
    throw new Failure('UNAVAILABLE', message)
  }
}

export function readSession(root: string, sessionId: string): unknown[] {
  const text = textIfThere(join(statePath(root), FOLDER, fileName(sessionId)))
  return (text?.match(/^\{".*\}$/gm) ?? []).map((line) => JSON.parse(line) as unknown)
}

function fileName(sessionId: string): string {
  return hashOf(sessionId).slice(0, 32)
}
