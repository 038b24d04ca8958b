import { createContext, Script } from 'node:vm'
import { codeOf } from './errors.js'

let runner: { script: Script; context: { work?: () => unknown } } | undefined

/**
 * Runs synchronous work that a user's regular expression could make endless. No timer can
 * interrupt that; only V8's own watchdog can. Undefined when time ran out.
 */
export function withinDeadline<Value>(ms: number, work: () => Value): Value | undefined {
  runner ??= { script: new Script('work()'), context: createContext() }
  runner.context.work = work
  try {
    return runner.script.runInContext(runner.context, { timeout: ms }) as Value
  } catch (error) {
    if (codeOf(error) === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return undefined
    throw error
  } finally {
    runner.context.work = undefined
  }
}
