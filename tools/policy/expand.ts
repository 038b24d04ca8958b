import type { Environment } from '../process/tree.js'

/** `env` is what the action was granted, so this is no way to a withheld secret. */
export function expand(text: string, root: string, env: Environment): string {
  return text.replace(/\$\{(?:workspaceFolder|env:([^}]+))\}/g, (_, name?: string) =>
    name === undefined ? root : (env[name] ?? ''),
  )
}
