import { Script } from 'node:vm'
import { canWrite, entryName, prune, readEntry, removeEntry, writeEntry } from './entries.js'

let hasPruned = false

/** A CommonJS file as the function that Node would make of it, from bytecode once that is cached. */
export function compile(filename: string, source: Buffer, folder?: string): Script {
  const code = `(function (exports, require, module, __filename, __dirname) {\n${source.toString()}\n})`
  const options = { filename, lineOffset: -1 }
  if (!folder) return new Script(code, options)
  const name = entryName(filename, source)
  const cachedData = readEntry(folder, name)
  if (cachedData) {
    const script = new Script(code, { ...options, cachedData })
    // After a refusal V8 would answer with its lazy compilation, so the next start makes the entry.
    if (script.cachedDataRejected) removeEntry(folder, name)
    return script
  }
  if (!canWrite(folder)) return new Script(code, options)

  const script = compileEagerly(() => new Script(code, options))
  if (!hasPruned) prune(folder)
  hasPruned = true
  writeEntry(folder, name, script.createCachedData())
  return script
}

/** V8 leaves each function until its first call, so the cache would hold next to nothing. */
function compileEagerly(create: () => Script): Script {
  const { setFlagsFromString } = process.getBuiltinModule('node:v8')
  setFlagsFromString('--no-lazy')
  try {
    return create()
  } finally {
    // The flags are part of what bytecode must match.
    setFlagsFromString('--lazy')
  }
}
