import { resolve } from 'node:path'
import type { HookContext } from '../../define/git-hook.js'

/** git names the file of a message from its own folder, which may not be the action's. */
export function hookFrom(cwd: string, hook: HookContext): HookContext {
  const file = messageFileOf(hook)
  if (!file || cwd === process.cwd()) return hook
  return { ...hook, args: [resolve(file), ...hook.args.slice(1)] }
}

export function messageFileOf({ name, args }: HookContext): string | undefined {
  return name.endsWith('-msg') || name === 'sendemail-validate' ? args[0] : undefined
}
