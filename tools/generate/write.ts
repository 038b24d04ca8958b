import * as fs from 'node:fs'
import { dirname, join } from 'node:path'
import { codeOf, messageOf } from '../base/errors.js'
import { Failure } from '../define/failure.js'
import { agentSandboxAdvice } from '../process/agent-shell.js'
import { stateFolder } from '../state/folder.js'
import type { Change } from './plan.js'
import { followLinks, replaceFile } from './replace-file.js'

/** Each file is replaced in one step, so readers and other writers never meet half of one. */
export function applyChanges(root: string, changes: readonly Change[]): void {
  // Check every file first, so that a foreseeable failure leaves nothing half written.
  forEachChange(changes, (change) => checkWritable(join(root, change.path)))
  forEachChange(changes, (change) => {
    const path = join(root, change.path)
    if (change.kind === 'remove') fs.rmSync(path, { force: true })
    else replaceFile(path, change, () => stateFolder(root))
  })
}

function forEachChange(changes: readonly Change[], step: (change: Change) => void): void {
  for (const change of changes) {
    try {
      step(change)
    } catch (error) {
      const verb = change.kind === 'remove' ? 'remove' : 'write'
      throw new Failure(
        'FAILED',
        `Cannot ${verb} ${change.path} (${messageOf(error)}). ` +
          (agentSandboxAdvice(error) ??
            'Check its folder, its permissions and the free space, then try again.'),
      )
    }
  }
}

function checkWritable(path: string): void {
  const target = followLinks(path)
  accessUnlessMissing(target)
  let folder = dirname(target)
  while (!fs.existsSync(folder)) folder = dirname(folder)
  fs.accessSync(folder, fs.constants.W_OK)
}

function accessUnlessMissing(path: string): void {
  try {
    fs.accessSync(path, fs.constants.W_OK)
  } catch (error) {
    if (codeOf(error) !== 'ENOENT') throw error
  }
}
