import { statSync } from 'node:fs'
import { delimiter, resolve } from 'node:path'
import { isFolder } from '../../../base/files.js'
import type { Action } from '../../../catalog/action.js'
import { howToGet } from '../../../catalog/known-programs.js'
import { describeRequirement, requirementsOf } from '../../../catalog/requirements.js'
import type { Requirement } from '../../../define/action.js'
import type { Config } from '../../../define/config.js'
import { expand } from '../../../policy/expand.js'
import { sandboxPrefix } from '../../../policy/sandbox.js'
import type { Grant } from '../../../policy/secrets.js'
import { findProgram, isExecutable } from '../../../process/find-program.js'
import type { Asking, ProgramVersion } from '../../../process/program-version.js'
import { statePath } from '../../../state/folder.js'
import { settingFor } from '../../body/environment.js'

/** How this machine stands to one of an action's `requires`. */
export interface ProgramCheck extends Requirement {
  actionId: string
  path?: string
  /** Known only where a range asks for it. */
  foundVersion?: string
  /** Why it does not do, as a sentence. */
  fault?: string
  /** With a fault: an action that runs earlier, and may mend it. */
  installer?: string
}

export interface Machine extends Partial<Pick<Asking, 'confine' | 'signal'>> {
  root: string
  config: Config
  /** What programs have answered, so that many actions ask each only once. */
  versions: Map<string, Promise<ProgramVersion>>
}

/** Looks on the PATH that the action's own process gets. */
export function lookUp(machine: Machine, action: Action, grant: Grant): Promise<ProgramCheck[]> {
  const { root, config, confine = (argv) => argv, signal } = machine
  // An earlier action may yet make the folder.
  const hasFolder = isFolder(resolve(root, expand(action.cwd, root, grant.env)))
  // A program is asked before anyone has approved, so it gets no secret.
  const granted = Object.entries(grant.env).filter(([name]) => !Object.hasOwn(grant.secrets, name))
  const placed = hasFolder ? action : { ...action, cwd: '.' }
  const { cwd, env } = settingFor(root, config, placed, Object.fromEntries(granted))
  const folders = (env.PATH ?? '').split(delimiter).map((folder) => resolve(cwd, folder))
  const sandbox = (): string[] =>
    action.sandbox ? sandboxPrefix({ ...action.sandbox, write: [], protect: statePath(root) }) : []
  const asking: Asking = { cwd, env, signal, confine: (argv) => confine([...sandbox(), ...argv]) }

  const check = async (requirement: Requirement): Promise<ProgramCheck> => {
    const { command, version: range } = requirement
    const known = { actionId: action.id, ...requirement }
    const isPath = command.includes('/')
    const path = isPath
      ? [resolve(cwd, command)].find(isExecutable)
      : findProgram(command, folders.join(delimiter))
    if (!path) {
      return { ...known, fault: isPath ? 'It is no executable file.' : 'It is not on PATH.' }
    }
    if (!range) return { ...known, path }
    const answer = await versionOf(machine, path, asking)
    if ('fault' in answer) {
      return { ...known, path, fault: `The version of ${path} is unknown. ${answer.fault}` }
    }
    const { default: satisfies } = await import('semver/functions/satisfies.js')
    const fits = satisfies(answer.version, range, { loose: true })
    const fault = fits ? undefined : `${path} is version ${answer.version}.`
    return { ...known, path, foundVersion: answer.version, fault }
  }
  return Promise.all(requirementsOf(action).map(check))
}

async function versionOf(
  { versions }: Machine,
  path: string,
  asking: Asking,
): Promise<ProgramVersion> {
  const { askVersion } = await import('../../../process/program-version.js')
  // A version manager's shim answers by folder and by variable, and an installer replaces a file.
  const key = JSON.stringify([path, statSync(path).ctimeMs, asking.cwd, asking.env])
  if (!versions.has(key)) versions.set(key, askVersion(path, asking))
  return versions.get(key)!
}

export function fixFor(requirement: Requirement): string {
  const how = howToGet(requirement)
  if (how) return `To get it: ${how}`
  const wanted = describeRequirement(requirement)
  return `Install ${wanted}, or add its folder to "path" in the config.`
}
