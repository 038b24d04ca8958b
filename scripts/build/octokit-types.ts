import { cpSync, statSync } from 'node:fs'
import { join } from 'node:path'

const FOLDERS = ['node_modules/@octokit', 'node_modules/before-after-hook']
const NEEDED = /(\.d\.ts|package\.json|LICENSE)$/
const NOT_PUBLIC = /plugin-(retry|throttling)$/

/**
 * The type of `github()` needs Octokit's declarations. As a dependency, Octokit would bring along
 * a package that asks for Node 22, which Yarn refuses to install on Node 20.
 */
export function copyOctokitTypes(typesFolder: string): void {
  const filter = (path: string): boolean =>
    statSync(path).isDirectory() ? !NOT_PUBLIC.test(path) : NEEDED.test(path)
  for (const folder of FOLDERS) {
    cpSync(folder, join(typesFolder, folder), { recursive: true, filter })
  }
}
