import { join } from 'node:path'
import { gitHooksOf, type Action } from '../../catalog/action.js'
import type { GitHook } from '../../define/git-hook.js'
import { shellWord } from '../../generate/shell.js'
import { isExecutable } from '../../process/find-program.js'
import { howToChain, isChained, isOursToWrite } from '../hooks/chaining.js'
import { findHooksFolder, HooksAreOff, readHook, type HooksFolder } from '../hooks/hooks-folder.js'
import { neededBy, type Check, type Finding } from './finding.js'

export const checkHooks: Check = async ({ root, runnable }) => {
  const hooks = [...new Set(runnable.flatMap(gitHooksOf))]
  if (hooks.length === 0) return [{ status: 'skip', message: 'No action has a git hook.' }]
  const folder = await findHooksFolder(root).catch((error: Error) => error)
  if (folder instanceof HooksAreOff) {
    return [{ status: 'fail', message: folder.why, fix: folder.fix }]
  }
  if (folder instanceof Error) {
    const fix = 'Mend git first, then run ".ops/ops hooks install".'
    return [{ status: 'fail', message: 'git cannot say where its hooks are.', fix }]
  }
  return hooks.map((hook) => {
    const actions = runnable.filter((action) => gitHooksOf(action).includes(hook))
    return checkHook(folder, hook, actions)
  })
}

function checkHook(folder: HooksFolder, hook: GitHook, actions: Action[]): Finding {
  const file = join(folder.path, hook)
  const text = readHook(file)
  if (isChained(folder, hook) && text !== undefined) {
    if (isExecutable(file)) return { status: 'ok', message: `${hook} starts ops` }
    const message = `git ignores ${hook}, which is not executable. ${neededBy(actions)}`
    return { status: 'fail', message, fix: `chmod +x ${shellWord(file)}` }
  }
  const fix = isOursToWrite(folder, hook)
    ? 'Run ".ops/ops hooks install".'
    : howToChain(folder, hook)
  if (text?.includes('lefthook')) {
    return { status: 'warn', message: `Only lefthook knows whether ${hook} starts ops.`, fix }
  }
  return { status: 'fail', message: `${hook} does not start ops. ${neededBy(actions)}`, fix }
}
