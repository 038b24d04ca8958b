// Notes what imports look at besides modules, which a cached definition depends on too.
import childProcess from 'node:child_process'
import fs from 'node:fs'
import { syncBuiltinESMExports } from 'node:module'
import os from 'node:os'
import { DIST_FOLDER, distUrl } from '../installation.js'
import type { Sources } from '../protocol.js'
import { userPosition } from '../stack.js'
import type { Environment } from '../tree.js'
import { ALL_NAMES, hashOfVariable } from '../variables-read.js'

export type Observed = Pick<Sources, 'variables' | 'volatile'>

const STACK_FRAMES = 16
const READERS = /^(read(File|dir|link)?|open(dir)?|l?stat|exists|access|glob)(Sync)?$/
const STARTERS = /^(spawn|exec(File)?)(Sync)?$/
/** Node reads these for each module, and to find out who reads takes as long as the import. */
const READ_BY_NODE = ['NODE_V8_COVERAGE', 'WATCH_REPORT_DEPENDENCIES']
const LOADER_FRAME = /node:internal|\/node_modules\/(tsx|esbuild)\//
/** As it loads, zx lists the environment for its own settings, which no definition holds. */
const ZX_FRAME = /\/node_modules\/zx\//

/** A package loads once, for whichever script comes first, so this counts for all that use one. */
export const observedInPackages: Observed = { variables: {}, volatile: false }

let current: Observed | undefined
/** As ops gave it. What a script sets must not pass for what the next one was given. */
let given: Environment = {}
/** What is behind our stand-in for `process.env`, which is slow to list. */
const unobserved = new WeakMap<Environment, Environment>()

/** What imports have changed in the environment so far. */
export function variablesSet(): Environment {
  const now = unobserved.get(process.env) ?? process.env
  return Object.fromEntries(Object.entries(now).filter(([name, value]) => value !== given[name]))
}

/** Collects into `observed` from now on, or stops collecting. */
export function observeInto(observed: Observed | undefined): void {
  current = observed
}

export function installObservers(): void {
  const { env } = process
  given = { ...env }
  const noteVariable = (name: string | symbol): void => {
    if (typeof name !== 'string' || READ_BY_NODE.includes(name)) return
    for (const observed of readersOfVariable()) {
      observed.variables[name] = hashOfVariable(given, name)
      // Another script may have set it, from a file that this one never opened.
      observed.volatile ||= env[name] !== given[name]
    }
  }
  const noteOutsideWorld = (): void => {
    if (current?.volatile && observedInPackages.volatile) return
    for (const observed of readersOfOutsideWorld()) observed.volatile = true
  }

  watchCalls(fs, READERS, noteOutsideWorld)
  watchCalls(fs.promises, READERS, noteOutsideWorld)
  watchCalls(childProcess, STARTERS, noteOutsideWorld)
  watchCalls(globalThis, /^fetch$/, noteOutsideWorld)
  watchCalls(process, /^loadEnvFile$/, noteOutsideWorld)
  // These read the environment in native code.
  watchCalls(os, /^homedir$/, () => noteVariable('HOME'))
  watchCalls(os, /^tmpdir$/, () => ['TMPDIR', 'TMP', 'TEMP'].forEach(noteVariable))
  process.env = new Proxy(env, {
    get: (_, name) => (noteVariable(name), Reflect.get(env, name) as unknown),
    has: (_, name) => (noteVariable(name), Reflect.has(env, name)),
    ownKeys: () => (noteVariable(ALL_NAMES), Reflect.ownKeys(env)),
    getOwnPropertyDescriptor: (_, name) => (
      noteVariable(name),
      Reflect.getOwnPropertyDescriptor(env, name)
    ),
    set: (_, name, value) => Reflect.set(env, name, value),
  })
  unobserved.set(process.env, env)
  // Last, so that `import { env } from 'node:process'` gets the proxy too.
  syncBuiltinESMExports()
}

function watchCalls(owner: object, names: RegExp, note: () => void): void {
  const functions = owner as Record<string, (...args: unknown[]) => unknown>
  for (const name of Object.keys(owner).filter((key) => names.test(key))) {
    functions[name] = new Proxy(functions[name]!, {
      apply: (original, self, args) => (note(), Reflect.apply(original, self, args)),
    })
  }
}

function readersOfVariable(): Observed[] {
  if (!current) return []
  const caller = callerIn(currentStack())
  if (userPosition(caller)) return [current]
  return isPackage(caller) && !ZX_FRAME.test(caller) ? [current, observedInPackages] : []
}

/** Loaders read files too, as do our own hooks, and zx looks for bash. */
function readersOfOutsideWorld(): Observed[] {
  if (!current) return []
  const stack = currentStack()
  if (userPosition(stack)) return [current]
  const isPackagesOwn = isPackage(callerIn(stack)) && !stack.includes('at setShell')
  return isPackagesOwn ? [current, observedInPackages] : []
}

/** Deeper than the usual ten frames, which Node's `require` fills before it reads a file. */
function currentStack(): string {
  const { stackTraceLimit } = Error
  Error.stackTraceLimit = STACK_FRAMES
  const { stack = '' } = new Error()
  Error.stackTraceLimit = stackTraceLimit
  return stack
}

/** The innermost frame that is neither ours nor a built-in function such as `Object.entries`. */
function callerIn(stack: string): string {
  const isOurs = (frame: string): boolean =>
    frame.includes(distUrl()) || frame.includes(DIST_FOLDER)
  return stack.split('\n').find((frame) => /:\d+:\d+/.test(frame) && !isOurs(frame)) ?? ''
}

function isPackage(frame: string): boolean {
  return frame.includes('/node_modules/') && !LOADER_FRAME.test(frame)
}
