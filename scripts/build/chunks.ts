import { resolve } from 'node:path'
import type { ChunkingContext, CodeSplittingOptions } from 'rolldown'

/** The files at which a process of `ops run` starts. */
export interface Starts {
  cli: string
  runCommand: string
  worker: string
  /** What scripts import. */
  api: string
  loader: string
}

/**
 * Left alone, the bundler makes a file for each set of lazy imports that share a module, and a short
 * run would read dozens. So what the starts import statically is gathered into four files.
 */
export function groupByStart(starts: Starts): CodeSplittingOptions {
  const reached = new Map<string, Set<string>>()
  const groupOf = (id: string, graph: ChunkingContext): string | undefined => {
    const reaches = (start: string): boolean => {
      if (!reached.has(start)) reached.set(start, importsOf(start, graph))
      return reached.get(start)?.has(id) ?? false
    }
    const inOps = reaches(starts.cli) || reaches(starts.runCommand)
    const inLoader = reaches(starts.loader)
    if (reaches(starts.worker) || reaches(starts.api)) {
      return inOps || inLoader ? 'shared-with-worker' : undefined
    }
    if (!inOps) return undefined
    if (inLoader) return 'shared-with-loader'
    return reaches(starts.cli) ? 'command-line' : 'core'
  }
  // A group takes along what it imports, unless an earlier group has it.
  return {
    groups: ['shared-with-worker', 'shared-with-loader', 'command-line', 'core'].map((name) => ({
      debugName: name,
      name: (id, graph) => (groupOf(id, graph) === name ? name : undefined),
    })),
  }
}

/** All that a file imports statically. The file itself stays out, since it may start a program. */
function importsOf(file: string, graph: ChunkingContext): Set<string> {
  const start = graph.getModuleInfo(resolve(file))
  if (!start) throw new Error(`${file} is not in the bundle.`)
  const modules = new Set(start.importedIds)
  for (const id of modules) {
    for (const imported of graph.getModuleInfo(id)?.importedIds ?? []) modules.add(imported)
  }
  return modules
}
