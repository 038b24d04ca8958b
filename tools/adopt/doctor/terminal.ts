import { loadPtyLibrary } from '../../process/terminal/library.js'
import type { Check } from './finding.js'

/** It never fails: without the library, commands still run. */
export const checkTerminal: Check = () => {
  const library = loadPtyLibrary()
  if (typeof library !== 'string') return [{ status: 'ok', message: 'commands can get a terminal' }]
  return [
    {
      status: 'warn',
      message: `Commands get pipes, with no colour and no /dev/tty, since @lydell/node-pty cannot load: ${library}`,
      fix: 'Install ops again with its optional dependencies. They need macOS, or Linux with glibc, on x64 or arm64.',
    },
  ]
}
