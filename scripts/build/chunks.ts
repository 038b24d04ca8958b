import { relative, resolve } from 'node:path'
import picomatch from 'picomatch'
import type { ChunkingContext, CodeSplittingOptions } from 'rolldown'

/** The files at which a process of `ops run` starts. */
export interface Starts {
  cli: string
  runCommand: string
  hook: string
  worker: string
  /** What scripts import. */
  api: string
  loader: string
}

/**
 * Modules that a run may need, but a short command that succeeds does not call. Each entry becomes
 * the file `late-<name>`, which is loaded at its first use. None may do anything as it is imported.
 */
const LATE: Record<string, string[]> = {
  masks: [
    'policy/redaction/{byte-view,form-index,known-values,openings,private-keys,readings}',
    'policy/redaction/{secret-keys,token-shapes,value-forms}',
  ],
  output: [
    'policy/redaction/{decode-line,hidden-values,pairs,personal,redacting-stream,source-code}',
    'base/{deadline,pattern,terminal-text/row,terminal-text/screen}',
  ],
  steps: [
    'base/{posix-word,turns}',
    'catalog/matrix',
    'process/{git,git-shell,relatives}',
    'run/staged/!(first-release-backup|left-work|recover)',
    'run/workflow/!(run-matrix)',
    'run/wrappers/staging',
    'state/{journal,lock}',
    'surfaces/cli/{step-tree,workflow-view}',
    'surfaces/hooks/!(install)',
  ],
  agents: [
    'catalog/toolsets',
    'policy/{conversation,work-tree}',
    'run/admission/{from-model,require-pin,spec}',
    'run/agent/{agent-result,repeated-output}',
    'state/{requests,run-data,sessions}',
  ],
  faults: [
    'base/suggest',
    'catalog/{aliases,diagnostics,exposed-secrets,rules/names}',
    'generate/{example-command,shell}',
    'state/run-error',
  ],
  other: [
    'policy/{confirmation,sandbox}',
    'process/stop-tree',
    'state/{cut-log,services}',
    'surfaces/cli/read-json',
  ],
}
const LATE_LIBRARIES: Record<string, string> = { 'fastest-levenshtein': 'faults' }

const lateMatchers = Object.entries(LATE).map(
  ([name, globs]) => [name, picomatch(globs.map((glob) => `tools/${glob}.ts`))] as const,
)

function lateGroupOf(id: string): string | undefined {
  const path = relative('.', id)
  const name =
    lateMatchers.find(([, matches]) => matches(path))?.[0] ??
    LATE_LIBRARIES[path.split('/')[1] ?? '']
  return name && `late-${name}`
}

/**
 * Left alone, the bundler makes a file for each set of lazy imports that share a module, and a short
 * run would read dozens. So what the starts import statically is gathered into a few files.
 */
export function groupByStart(starts: Starts): CodeSplittingOptions {
  const reached = new Map<string, Set<string>>()
  const groupOf = (id: string, graph: ChunkingContext): string | undefined => {
    const reaches = (start: string): boolean => {
      if (!reached.has(start)) reached.set(start, importsOf(start, graph))
      return reached.get(start)?.has(id) ?? false
    }
    const inOps = [starts.cli, starts.runCommand, starts.hook].some(reaches)
    const inLoader = reaches(starts.loader)
    if (reaches(starts.worker) || reaches(starts.api)) {
      return inOps || inLoader || reaches(starts.api) ? 'shared-with-worker' : undefined
    }
    if (!inOps) return inLoader ? undefined : lateGroupOf(id)
    if (inLoader) return 'shared-with-loader'
    return lateGroupOf(id) ?? (reaches(starts.cli) ? 'command-line' : 'core')
  }
  return { groups: [{ debugName: 'start', name: groupOf }], includeDependenciesRecursively: false }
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
