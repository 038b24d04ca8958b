// A script runs in the test's process, whose exit and exit code must stay the test's own.
import { AsyncLocalStorage } from 'node:async_hooks'
import type { RawOutcome } from '../../process/protocol.js'

const exits = new AsyncLocalStorage<(code: number) => void>()
let replacement: typeof process.exit | undefined

/** Within `guard`, `process.exit` ends the run, as it does a real one. */
export async function catchingExit(
  run: (guard: (work: () => unknown) => unknown) => Promise<RawOutcome>,
): Promise<RawOutcome> {
  replaceExit()
  const before = process.exitCode
  process.exitCode = undefined
  let exitCode: number | undefined
  const outcome = await run((work) => exits.run((code) => void (exitCode ??= code), work))
  process.exitCode = before
  if (exitCode === undefined) return outcome
  if (exitCode === 0) return { exitCode }
  const message = `the script exited with code ${exitCode}.`
  return { exitCode, error: { code: 'FAILED', message, retryable: false } }
}

/** A test runner may put its own `process.exit` in place at any time. */
function replaceExit(): void {
  if (process.exit === replacement) return
  const exit = process.exit.bind(process)
  process.exit = replacement = (code): never => {
    const note = exits.getStore()
    if (!note) return exit(code)
    note(Number(code ?? process.exitCode ?? 0))
    throw new Error('The script called process.exit.')
  }
}
