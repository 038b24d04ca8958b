// Loads the files of dist/, and zx, through a cache of V8 bytecode that is made on this machine.
// Compiling is a third of a short run, and Node's own cache needs Node 22. This folder is built
// into a file of its own, which is loaded before all others, so it imports nothing else of ops.
import { existsSync, readFileSync } from 'node:fs'
import { createRequire, Module } from 'node:module'
import { dirname } from 'node:path'
import { compile, noteMilestone, type Cache } from './compile.js'
import { makeCacheFolder } from './folder.js'

type ModuleFunction = (...args: [unknown, unknown, Module, string, string]) => void

const nodeRequire = createRequire(import.meta.filename)
const keptSources = new Map<string, Buffer>()
let found: { folder: string | undefined } | undefined
let cache: Cache | undefined

/** Where this user's cache is. Undefined if no place is safe. */
export function compileCacheFolder(): string | undefined {
  found ??= { folder: makeCacheFolder(process.env) }
  return found.folder
}

/**
 * Starts a program of dist/ in this process. A child is told its parent's folder, since an action
 * chooses the child's variables. An empty one stands for no cache.
 */
export function startProgram(name: string, folder = compileCacheFolder()): void {
  found = { folder: folder || undefined }
  // Node applies source maps, and measures coverage, only for what it loads itself.
  const isInspected = process.sourceMapsEnabled || process.env.NODE_V8_COVERAGE
  cache = isInspected || !folder ? undefined : { folder, habit: habitOf(process.argv.slice(2)) }
  requireCompiled(`${import.meta.dirname}/${name}.cjs`)
}

/**
 * `require` for a CommonJS file, by its real path, and for the `./*.cjs` files that it requires.
 * They go into Node's own table of modules, so each exists once, however it is reached.
 */
export function requireCompiled(file: string): unknown {
  const loaded = nodeRequire.cache[file]
  if (loaded) return loaded.exports
  const kept = keptSources.get(file)
  if (!cache && (!kept || existsSync(file))) return nodeRequire(file)

  const script = compile(file, kept ?? readFileSync(file), cache)
  // Code from node:vm cannot use import(), so the build makes it call `importModule`.
  const module = Object.assign(new Module(file), { filename: file, importModule })
  nodeRequire.cache[file] = module
  try {
    const run = script.runInThisContext() as ModuleFunction
    run.call(module.exports, module.exports, requireFrom(file), module, file, dirname(file))
  } catch (error) {
    delete nodeRequire.cache[file]
    throw error
  }
  module.loaded = true
  return module.exports
}

/**
 * Stands in for the exports of a file until one is read. Only then is the file compiled, and `use`
 * gets the real ones. It is read now, since an action such as `npm ci` may remove it meanwhile.
 */
export function requireLater(file: string, use: (exports: object) => object): object {
  if (!keptSources.has(file) && !nodeRequire.cache[file]) keptSources.set(file, readFileSync(file))
  const get = (_: object, key: string): unknown =>
    Reflect.get(use(requireCompiled(file) as object), key)
  return new Proxy({}, { get })
}

/** For code that only some runs of a command reach: the first may have been refused, or had nothing to do. */
export function reachMilestone(name: string): void {
  if (cache) noteMilestone(cache, name)
}

/** The command line up to the name of its action or hook. */
function habitOf([command, ...words]: string[]): string | undefined {
  if (command === 'run') return `run ${words[0]}`
  return command === 'hooks' && words[0] === 'run' ? `hook ${words[1]}` : undefined
}

function requireFrom(file: string): NodeJS.Require {
  const folder = dirname(file)
  // Making a `require` takes time, and the files of dist/ can share ours.
  const original = folder === import.meta.dirname ? nodeRequire : createRequire(file)
  const compiled = (specifier: string): unknown =>
    /^\.\/[^/]*\.cjs$/.test(specifier)
      ? requireCompiled(folder + specifier.slice(1))
      : original(specifier)
  return Object.assign(compiled, original)
}

function importModule(specifier: string, options?: ImportCallOptions): Promise<unknown> {
  return import(specifier, options)
}

// As a program, this file takes the arguments of `startProgram`. What it starts requires this file
// in turn, and so waits until the exports are in place.
if (nodeRequire.main?.filename === import.meta.filename) {
  const [name = '', folder] = process.argv.splice(2, 2)
  process.nextTick(startProgram, name, folder)
}
