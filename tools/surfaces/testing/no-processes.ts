// The mocks replace our zx's spawn. A script could still start a program through Node itself, a
// library, or another copy of zx, and in a test of a deploy that must not happen.
import { AsyncLocalStorage } from 'node:async_hooks'
import { guardStarts } from '../../process/guard-starts.js'

type Refuse = (program: string) => never

const refusals = new AsyncLocalStorage<Refuse | undefined>()

guardStarts((program) => refusals.getStore()?.(program))

/** `refuse` is called in place of any process that `work` starts, now or later. */
export function refusingProcesses<Value>(refuse: Refuse, work: () => Value): Value {
  return refusals.run(refuse, work)
}

/**
 * Lets `work` start processes again. For the test's own code, such as a mock that the script calls.
 */
export function allowingProcesses<Value>(work: () => Value): Value {
  return refusals.run(undefined, work)
}
