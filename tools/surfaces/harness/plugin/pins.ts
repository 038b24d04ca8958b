import { Pin } from '../../../api/agent/agent-server.js'
import { findRoot } from '../../../catalog/find-root.js'
import { processWide } from './process-wide.js'

// A row is mounted anew whenever its file changes, so a pin must outlive it.
const pins = processWide('pins.v1', new Map<string, Pin>())

/** For a row of a patch, which dsh mounts when it starts, or when a person installs the row. */
export function pinAtStart(folder: string): Pin {
  return pinOnce(folder)
}

/**
 * For a row that may be a preset's, which dsh mounts only at its first use. If no patch has made
 * the pin, files that have changed since dsh started are left out of it.
 */
export function pinSinceStart(folder: string): Pin {
  return pinOnce(folder, performance.timeOrigin)
}

function pinOnce(folder: string, unchangedSince?: number): Pin {
  const root = findRoot(folder)
  const pin = pins.get(root) ?? new Pin(root, unchangedSince)
  pins.set(root, pin)
  return pin
}
