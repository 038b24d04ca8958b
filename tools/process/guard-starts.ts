import childProcess from 'node:child_process'
import { syncBuiltinESMExports } from 'node:module'

type Starters = Record<string, (...args: unknown[]) => unknown>

/** From now on, `check` comes before each process that any code here starts, and may throw. */
export function guardStarts(check: (program: string) => void): void {
  const guard = (holder: object, name: string): void => {
    const starters = holder as Starters
    const start = starters[name]!
    starters[name] = function (this: unknown, ...args): unknown {
      const target = args[0] as string | { args: string[] }
      check(typeof target === 'string' ? target : target.args.join(' '))
      return start.apply(this, args)
    }
  }
  // Every asynchronous way to start a process ends in this method.
  guard(childProcess.ChildProcess.prototype, 'spawn')
  for (const name of ['spawnSync', 'execSync', 'execFileSync']) guard(childProcess, name)
  syncBuiltinESMExports()
}
