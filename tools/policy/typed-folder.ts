import { join } from 'node:path'
import { isFile, isFolder } from '../base/files.js'
import type { Environment } from '../process/tree.js'
import { PARENT_VARIABLE } from './lineage.js'

/**
 * Where the person typed the command, for `INIT_CWD`. An ops or a package manager around this one
 * has changed folder since, and knows. Any other inherited value is left over from an older command.
 */
export function typedFolder(env: Environment, cwd: string): string {
  const inherited = env.INIT_CWD
  if (!inherited || !isFolder(inherited)) return cwd
  if (env[PARENT_VARIABLE]) return inherited
  const isPackageScript = env.npm_execpath && isFile(join(cwd, 'package.json'))
  return isPackageScript && (holds(cwd, inherited) || holds(inherited, cwd)) ? inherited : cwd
}

function holds(folder: string, other: string): boolean {
  return join(other, '/').startsWith(join(folder, '/'))
}
