// The mocks replace our zx's spawn. A script could still start a program through Node itself, a
// library, or another copy of zx, and in a test of a deploy that must not happen.
import { AsyncLocalStorage } from 'node:async_hooks'
import childProcess from 'node:child_process'
import { syncBuiltinESMExports } from 'node:module'

type Refuse = (program: string) => never
type Starters = Record<string, (...args: unknown[]) => unknown>

const refusals = new AsyncLocalStorage<Refuse | undefined>()

// Every asynchronous way to start a process ends in this method.
guard(childProcess.ChildProcess.prototype, 'spawn')
for (const name of ['spawnSync', 'execSync', 'execFileSync']) guard(childProcess, name)
syncBuiltinESMExports()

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

function guard(holder: object, name: string): void {
  const starters = holder as Starters
  const start = starters[name]!
  starters[name] = function (this: unknown, ...args): unknown {
    const target = args[0] as string | { args: string[] }
    refusals.getStore()?.(typeof target === 'string' ? target : target.args.join(' '))
    return start.apply(this, args)
  }
}
