import { createRequire } from 'node:module'
import { messageOf } from '../../base/errors.js'

/**
 * node-pty's binary. Its JavaScript can only put all three streams of a process on the terminal,
 * so ops uses the two calls beneath that. package.json pins the version that it knows.
 */
export interface PtyLibrary {
  open(columns: number, rows: number): { master: number; slave: number; pty: string }
  resize(master: number, columns: number, rows: number): void
}

/** The library, or why it cannot be loaded. */
export function loadPtyLibrary(): PtyLibrary | string {
  try {
    const { requireBinary } = createRequire(import.meta.url)(
      '@lydell/node-pty/requireBinary.js',
    ) as { requireBinary: (file: string) => PtyLibrary }
    return requireBinary('pty.node')
  } catch (error) {
    return messageOf(error).split('\n')[0] ?? ''
  }
}
