import { existsSync } from 'node:fs'
import { join, relative, resolve } from 'node:path'
import { isRecord } from '../../base/json.js'
import { readManifest } from '../../base/manifest.js'

/** A tarball or a folder on this machine, or what a package manager can fetch. */
export type Origin = { path: string } | { spec: string }

const LOCAL = /^(?:file:|link:|(?=\.{0,2}\/))(.+)/
const GIT = /^(git(\+\w+)?|github|gitlab|bitbucket|ssh):|^git@|^[\w.-]+\/[\w.-]+(#|$)/
const VERSION = /^(npm:|[\^~<>=*\d]|[a-z]+$)/

/** Where the installation in `folder`, a real path, came from. Failing all else, that folder. */
export function findOrigin(folder: string): Origin {
  // pnpm keeps the real folder in a store, below the project's node_modules.
  const [, project, name] =
    /^(.*?)\/node_modules\/\.pnpm\/.*\/node_modules\/(.+)$/.exec(folder) ??
    /^(.*)\/node_modules\/(.+)$/.exec(folder) ??
    []
  if (project === undefined || !name) return { path: folder }

  const declared = declaredSpec(project, name) ?? ''
  const { packages } = readManifest(join(project, 'node_modules'), '.package-lock.json')
  const locked = isRecord(packages) ? packages[relative(project, folder)] : undefined
  const resolved = isRecord(locked) && typeof locked.resolved === 'string' ? locked.resolved : ''

  // npm's record says what is really there, also after --no-save or in a workspace.
  const local = LOCAL.exec(resolved || declared)?.[1]
  if (local) return { path: existsSync(resolve(project, local)) ? resolve(project, local) : folder }
  // As it was typed where possible: npm turns a GitHub URL into one that needs an SSH key.
  const fetched = [declared, resolved].find((spec) => GIT.test(spec))
  if (fetched) return { spec: withoutLogin(fetched) }
  if (VERSION.test(declared)) {
    const isPlain = name === 'ops-as-code' || declared.startsWith('npm:')
    return { spec: isPlain ? declared : `npm:${name}@${declared}` }
  }
  const url = [declared, resolved].find((spec) => /^https?:/.test(spec))
  return url ? { spec: withoutLogin(url) } : { path: folder }
}

export function declaredSpec(folder: string, name: string): string | undefined {
  const { dependencies, devDependencies, optionalDependencies } = readManifest(folder)
  return [dependencies, devDependencies, optionalDependencies]
    .map((group) => (isRecord(group) ? group[name] : undefined))
    .find((spec) => typeof spec === 'string')
}

/** A token in the URL must not be committed. */
function withoutLogin(spec: string): string {
  return spec.replace(/(?<=https?:\/\/)[^/]*@/, '')
}
