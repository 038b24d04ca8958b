import { Script } from 'node:vm'
import { canWrite, entryName, prune, readEntry, removeEntry, writeEntry } from './entries.js'

/** Where bytecode is kept, and for what. */
export interface Cache {
  folder: string
  /**
   * Names a command that runs much the same code each time. Its entries hold only the functions that
   * it has called, and load sooner. Without one, an entry holds all the functions of its file.
   */
  habit?: string
}

/** The files of this process's habit, by the names of their entries. */
const habitual = new Map<string, Script>()
const milestones = new Set<string>()
let isHabitNew = false
let hasPruned = false

/** A CommonJS file as the function that Node would make of it, from bytecode once that is cached. */
export function compile(filename: string, source: Buffer, cache?: Cache): Script {
  const code = `(function (exports, require, module, __filename, __dirname) {\n${source.toString()}\n})`
  const create = (cachedData?: Buffer): Script =>
    new Script(code, { filename, lineOffset: -1, cachedData })
  if (!cache) return create()
  const { folder, habit } = cache
  const name = entryName(filename, source, habit)
  const cachedData = readEntry(folder, name)
  if (!cachedData && !canWrite(folder)) {
    return habit ? compile(filename, source, { folder }) : create()
  }

  const script = cachedData || habit ? create(cachedData) : compileEagerly(create)
  // After a refusal V8 would answer with its lazy compilation, so the next start makes the entry.
  if (script.cachedDataRejected) removeEntry(folder, name)
  else if (habit) habitual.set(name, script)
  if (cachedData) return script
  if (habit) saveHabitAtExit(folder)
  else save(folder, name, script)
  return script
}

/** The first time that a habit reaches a milestone, its entries get the functions that it calls then. */
export function noteMilestone({ folder, habit }: Cache, milestone: string): void {
  const [first] = habitual.keys()
  if (!habit || !first || milestones.has(milestone)) return
  milestones.add(milestone)
  const name = `${first}-${milestone}`
  if (readEntry(folder, name) || !canWrite(folder)) return
  saveHabitAtExit(folder)
  process.once('exit', () => writeEntry(folder, name, Buffer.alloc(0)))
}

/** All its files: a command that needs one more has called more of the others too. */
function saveHabitAtExit(folder: string): void {
  if (isHabitNew) return
  isHabitNew = true
  process.once('exit', () => habitual.forEach((script, name) => save(folder, name, script)))
}

function save(folder: string, name: string, script: Script): void {
  if (!hasPruned) prune(folder)
  hasPruned = true
  writeEntry(folder, name, script.createCachedData())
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
