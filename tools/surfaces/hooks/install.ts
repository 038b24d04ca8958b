import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { fileToEdit, howToChain, isChained, isOursToWrite } from '../../adopt/hooks/chaining.js'
import { hookText, isOurs } from '../../adopt/hooks/hook-file.js'
import { findHooksFolder, readHook, type HooksFolder } from '../../adopt/hooks/hooks-folder.js'
import { messageOf } from '../../base/errors.js'
import { visible } from '../../base/visible.js'
import { gitHooksOf } from '../../catalog/action.js'
import { definitionFailure } from '../../catalog/diagnostics.js'
import { loadCatalog } from '../../catalog/load-catalog.js'
import { LAUNCHER } from '../../catalog/paths.js'
import { isError } from '../../catalog/problem.js'
import { Failure } from '../../define/failure.js'
import { GIT_HOOKS, type GitHook } from '../../define/git-hook.js'
import { replaceFile } from '../../generate/replace-file.js'
import { agentSandboxAdvice } from '../../process/agent-shell.js'
import { openStore } from '../cli/open-store.js'
import { complain, print } from '../cli/output.js'

/** Exits 1 if a hook is left that will not run its actions. */
export async function install(): Promise<number> {
  const store = openStore()
  const [folder, { actions, problems }] = await Promise.all([
    findHooksFolder(store.root),
    loadCatalog(store),
  ])
  if (problems.some(isError)) throw await definitionFailure(store.root, problems.filter(isError))
  if (!existsSync(join(store.root, LAUNCHER))) {
    throw new Failure(
      'UNAVAILABLE',
      `The hooks start ${LAUNCHER}, which is missing. Run "ops gen" first.`,
    )
  }

  const wanted = new Set(actions.flatMap(gitHooksOf))
  // The scripts of the main checkout may name hooks that those of this branch do not.
  for (const hook of GIT_HOOKS) if (!wanted.has(hook) && !folder.isBorrowed) remove(folder, hook)
  if (wanted.size === 0) print("No action has a git hook. Give one on: { gitHook: 'pre-commit' }.")
  return [...wanted].map((hook) => add(folder, hook)).every(Boolean) ? 0 : 1
}

export async function uninstall(): Promise<number> {
  const folder = await findHooksFolder(openStore().root)
  const removed = GIT_HOOKS.filter((hook) => remove(folder, hook))
  if (removed.length === 0) print('No hook here was written by ops.')
  for (const hook of GIT_HOOKS.filter((each) => isChained(folder, each))) {
    print(visible(`${fileToEdit(folder, hook)} still starts ops. Remove that line yourself.`))
  }
  return 0
}

function add(folder: HooksFolder, hook: GitHook): boolean {
  const file = join(folder.path, hook)
  if (isOursToWrite(folder, hook)) {
    const bytes = hookText(hook, folder.prefix)
    changing(file, () => replaceFile(file, { bytes, executable: true, irreplaceable: false }))
    print(visible(`Installed ${file}`))
    return true
  }
  const chained = isChained(folder, hook)
  if (chained) print(visible(`${fileToEdit(folder, hook)} starts ops already.`))
  else complain(howToChain(folder, hook))
  return chained
}

function remove({ path, prefix, isShared }: HooksFolder, hook: GitHook): boolean {
  const file = join(path, hook)
  if (isShared || !isOurs(readHook(file) ?? '', hook, prefix)) return false
  changing(file, () => rmSync(file))
  print(visible(`Removed ${file}`))
  return true
}

function changing(file: string, change: () => void): void {
  try {
    change()
  } catch (error) {
    const fix = agentSandboxAdvice(error) ?? 'Check its folder, and "git config core.hooksPath".'
    throw new Failure('UNAVAILABLE', `Cannot change ${file}: ${messageOf(error)}. ${fix}`)
  }
}
