import { putBackLeftWork } from '../../api/left-work.js'
import { Failure } from '../../define/failure.js'
import { EXIT_CODES } from '../../define/result.js'
import { runCommandLine } from './command-line.js'
import { complain, handleWriteErrors, printJson } from './output.js'
import { UsageError } from './usage-error.js'

handleWriteErrors()
// Once nothing is left to do, exiting spares Node the work of freeing its memory.
void main(process.argv.slice(2)).then(() => process.once('beforeExit', () => process.exit()))

async function main(argv: string[]): Promise<void> {
  try {
    if (process.platform === 'win32') throw new UsageError('On Windows, run ops inside WSL.')
    // Before any script loads, since a script may be what is hidden. A completion can show nothing.
    if (argv[0] !== '__complete') {
      for (const text of await putBackLeftWork(process.env.OPS_ROOT || process.cwd())) {
        complain(`ops: ${text}`)
      }
    }
    process.exitCode = await runCommandLine(argv)
  } catch (error) {
    if (!(error instanceof Failure)) throw error
    if (argv.includes('--json')) printJson({ ok: false, error: error.toResultError() })
    complain(error.message)
    process.exitCode = EXIT_CODES[error.code]
  }
}
