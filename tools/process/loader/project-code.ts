// Tells the project's own code from scripts and packages.
import { isUserFile } from '../stack.js'

/** What ops itself has imported. A script in a shared folder is outside `.ops/` too. */
const scripts = new Set<string>()

export function markAsScript(file: string): void {
  scripts.add(file)
}

export function isProjectCode(file: string): boolean {
  const isModule = /\.[cm]?[jt]sx?$/.test(file) && isUserFile(file)
  return isModule && !/\/(\.ops|node_modules)\//.test(file) && !scripts.has(file)
}

/** `ops-as-code` and `zx` are always those of the running installation. */
export function isLent(specifier: string): boolean {
  return /^(ops-as-code|zx)($|\/)/.test(specifier)
}
