import { accessSync, constants, existsSync, statSync } from 'node:fs'
import { delimiter, isAbsolute, resolve } from 'node:path'

export const BASH_IS_MISSING =
  'bash is not on PATH, and ops runs commands with it. ' +
  'Install it (apt-get install bash, apk add bash), then try again.'

export function findProgram(name: string, searchPath = ''): string | undefined {
  if (isAbsolute(name)) return isExecutable(name) ? name : undefined
  const folder = searchPath.split(delimiter).find((each) => isExecutable(`${each || '.'}/${name}`))
  return folder === undefined ? undefined : resolve(folder, name)
}

/** Whether the first word of a command line names a program. */
export function canExecute(name: string, cwd: string, searchPath?: string): boolean {
  return name.includes('/') ? isExecutable(resolve(cwd, name)) : !!findProgram(name, searchPath)
}

export function isExecutable(path: string): boolean {
  try {
    if (!existsSync(path) || !statSync(path).isFile()) return false
    accessSync(path, constants.X_OK)
    return true
  } catch {
    return false
  }
}
