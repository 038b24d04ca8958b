import { resolve } from 'node:path'
import type { HookContext } from '../../define/git-hook.js'

/** git names the file of a message from its own folder, which may not be the action's. */
export function hookFrom(cwd: string, hook: HookContext): HookContext {
  const [file, ...others] = hook.args
  const namesAFile = hook.name.endsWith('-msg') || hook.name === 'sendemail-validate'
  if (!file || !namesAFile || cwd === process.cwd()) return hook
  return { ...hook, args: [resolve(file), ...others] }
}
