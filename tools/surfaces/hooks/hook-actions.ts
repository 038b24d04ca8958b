import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { availableActions } from '../../api/availability.js'
import { gitHooksOf, type Action } from '../../catalog/action.js'
import { definitionFailure, describeProblems } from '../../catalog/diagnostics.js'
import { generatedActionsIfAny } from '../../catalog/generated-catalog.js'
import { loadAllScripts } from '../../catalog/load-all-scripts.js'
import { isError } from '../../catalog/problem.js'
import type { ScriptStore } from '../../catalog/script-store.js'
import { OTHER_IMPORT, type Script } from '../../catalog/script.js'
import { Failure } from '../../define/failure.js'
import type { GitHook } from '../../define/git-hook.js'
import { complain } from '../cli/output.js'

/** The actions of a hook, by id. Throws if a broken script may be one of them. */
export async function actionsOf(store: ScriptStore, hook: GitHook): Promise<Action[]> {
  const { root } = store
  const { scripts, shared } = await loadAllScripts(store)
  const errors = [...shared.problems, ...scripts.flatMap(({ problems }) => problems)].filter(
    isError,
  )
  if (errors.length > 0) {
    const generated = generatedActionsIfAny(root)
    const broken = scripts.filter(({ id, problems }) => id && problems.some(isError))
    const isLost = (action: Action): boolean =>
      gitHooksOf(action).includes(hook) && !scripts.some(({ id }) => id === action.id)
    // A fault in the config, or a package that is not installed, hides the shared actions.
    if (
      generated.some(isLost) ||
      broken.some((script) => mayHaveHook(root, script, generated, hook))
    ) {
      const { code, message } = await definitionFailure(root, errors)
      throw new Failure(code, `${message}\nThe ${hook} hook cannot run until that is corrected.`)
    }
    for (const line of await describeProblems(
      root,
      errors.map((error) => ({ ...error, warning: true })),
    )) {
      complain(line)
    }
  }
  const actions = scripts.flatMap(({ action }) => action ?? [])
  return availableActions(
    root,
    actions.filter((action) => gitHooksOf(action).includes(hook)),
  )
}

/** A broken script's triggers are unknown, so this judges by its text and the last `ops gen`. */
function mayHaveHook(root: string, script: Script, generated: Action[], hook: GitHook): boolean {
  const earlier = generated.find(({ id }) => id === script.id)
  if (earlier && gitHooksOf(earlier).includes(hook)) return true
  try {
    const text = readFileSync(join(root, script.source), 'utf8')
    // A file that it imports may hold the trigger.
    return (
      /hook|\bon['"]?\s*[:,}]/i.test(text) ||
      text.includes(hook) ||
      (!earlier && OTHER_IMPORT.test(text))
    )
  } catch {
    return true
  }
}
