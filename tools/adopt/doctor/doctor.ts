import { loadCatalog } from '../../catalog/load-catalog.js'
import type { ScriptStore } from '../../catalog/script-store.js'
import { Failure } from '../../define/failure.js'
import { availableActions } from '../../policy/availability.js'
import { basicRedactor, grantAll } from '../../policy/grants.js'
import { checkGeneratedFiles, checkScripts } from './files.js'
import type { Check, Finding, Repository } from './finding.js'
import { checkHooks } from './hooks.js'
import { checkImports } from './imports.js'
import { checkBash, checkDsh, checkGit, checkNode, checkSandbox } from './programs.js'
import { checkRequires } from './requires.js'
import { checkSecrets } from './secrets.js'
import { checkState } from './state.js'
import { checkTerminal } from './terminal.js'
import { checkUnstaged } from './unstaged.js'

const CHECKS: Record<string, Check> = {
  node: checkNode,
  bash: checkBash,
  git: checkGit,
  scripts: checkScripts,
  generated: checkGeneratedFiles,
  imports: checkImports,
  state: checkState,
  requires: checkRequires,
  secrets: checkSecrets,
  hooks: checkHooks,
  unstaged: checkUnstaged,
  sandbox: checkSandbox,
  terminal: checkTerminal,
  dsh: checkDsh,
}

export interface Diagnosis {
  ok: boolean
  checks: (Finding & { name: string })[]
}

/** Loads the scripts, but runs no action and mends nothing. */
export async function diagnose(store: ScriptStore): Promise<Diagnosis> {
  const { root } = store
  const catalog = await loadCatalog(store)
  const local = catalog.actions.filter(
    ({ callers }) => callers?.some((caller) => caller !== 'ci') ?? true,
  )
  const repository = { ...catalog, root, runnable: await availableActions(root, local) }

  // A message may quote a script's error or a program's output.
  const basic = basicRedactor()
  const declared = await grantAll(root, catalog).catch(() => undefined) // `secrets` says why not.
  const mask = (text: string): string => basic.text(declared?.redactor.text(text) ?? text)
  const checks: Diagnosis['checks'] = []
  for (const [name, check] of Object.entries(CHECKS)) {
    for (const finding of await findingsOf(check, repository)) {
      checks.push({ name, ...finding, message: mask(finding.message) })
    }
  }
  return { ok: checks.every(({ status }) => status !== 'fail'), checks }
}

/** What stops one check must not hide the others. A Failure's message ends with its fix. */
async function findingsOf(check: Check, repository: Repository): Promise<Finding[]> {
  try {
    return await check(repository)
  } catch (error) {
    if (!(error instanceof Failure)) throw error
    return [{ status: 'fail', message: error.message }]
  }
}
