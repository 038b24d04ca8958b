import childProcess from 'node:child_process'
import fs from 'node:fs'
import { syncBuiltinESMExports } from 'node:module'
import { hashOf } from '../../base/hash.js'
import { DIST_URL, distFile } from '../installation.js'
import type { Sources } from '../protocol.js'
import { userPosition } from '../stack.js'

/** What an import looked at besides modules, which a cached definition depends on too. */
export type Observed = Pick<Sources, 'variables' | 'volatile'>

const READERS = /^(read(File|dir|link)?|open(dir)?|l?stat|exists|access|glob)(Sync)?$/
const STARTERS = /^(spawn|exec(File)?)(Sync)?$/
const LOADER_FRAME = /node:internal|\/node_modules\/(tsx|esbuild)\//

let current: Observed | undefined

/** Collects into `observed` from now on, or stops collecting. */
export function observeInto(observed: Observed | undefined): void {
  current = observed
}

export function installObservers(): void {
  watchCalls(fs, READERS)
  watchCalls(fs.promises, READERS)
  watchCalls(childProcess, STARTERS)
  watchCalls(globalThis, /^fetch$/)
  syncBuiltinESMExports()

  const env = process.env
  process.env = new Proxy(env, {
    get(_, name) {
      if (typeof name !== 'string') return undefined
      const value = env[name]
      if (current && userPosition(callerFrame())) {
        current.variables[name] = value === undefined ? null : hashOf(value)
      }
      return value
    },
    set: (_, name, value) => Reflect.set(env, name, value),
  })
}

function watchCalls(owner: object, names: RegExp): void {
  const functions = owner as Record<string, (...args: unknown[]) => unknown>
  for (const name of Object.keys(owner).filter((key) => names.test(key))) {
    functions[name] = new Proxy(functions[name]!, {
      apply(original, self, args) {
        if (current && !current.volatile) current.volatile = isScriptsDoing()
        return Reflect.apply(original, self, args)
      },
    })
  }
}

/** Loaders read files too, as do our own hooks, and zx looks for bash. */
function isScriptsDoing(): boolean {
  const stack = new Error().stack ?? ''
  const caller = stack.split('\n')[3] ?? ''
  if (userPosition(stack)) return true
  if (stack.includes('at setShell')) return false
  return caller.includes('/node_modules/') && !LOADER_FRAME.test(caller) && !isOurs(caller)
}

function isOurs(frame: string): boolean {
  return frame.includes(DIST_URL) || frame.includes(distFile('.'))
}

/** The frame that called the trap which called this. */
function callerFrame(): string {
  return new Error().stack?.split('\n')[3] ?? ''
}
