import { spawnSync } from 'node:child_process'
import { Failure } from '../define/failure.js'
import { askGit } from '../process/git.js'
import type { Environment } from '../process/tree.js'

export interface Repository {
  host: string
  owner: string
  repo: string
}

// https://host/owner/repo, ssh://git@host:22/owner/repo.git or git@host:owner/repo.git
const REMOTE = /^(?:\w+:\/\/)?(?:[^@/]+@)?([^/:]+)(?::\d+)?[/:]([^/]+)\/([^/]+?)(?:\.git)?\/?$/
const GITHUB = /^((ssh|www)\.)?github\.com$/i

/** From `GITHUB_REPOSITORY`, or else the remote `origin`. */
export function findRepository(root: string, env: Environment): Repository {
  const url = env.GITHUB_REPOSITORY
    ? `${env.GITHUB_SERVER_URL || 'https://github.com'}/${env.GITHUB_REPOSITORY}`
    : askGit(root, ['remote', 'get-url', 'origin'], env)
  const [, host, owner, repo] = REMOTE.exec(url?.trim() ?? '') ?? []
  if (host && owner && repo) {
    const isSsh = !/^https?:/i.test(url ?? '')
    const isGitHub = GITHUB.test(host) || (isSsh && GITHUB.test(sshHostName(host, env)))
    return { host: isGitHub ? 'github.com' : host.toLowerCase(), owner, repo }
  }
  throw new Failure(
    'UNAVAILABLE',
    'Cannot tell the GitHub repository. Add a remote named origin, or set GITHUB_REPOSITORY to owner/name.',
  )
}

/** The repository's host, if GitHub itself does not run it. */
export function enterpriseHost(root: string, env: Environment): string | undefined {
  try {
    const { host } = findRepository(root, env)
    // A name without a dot is taken for an alias of SSH's.
    return /^github\.com\b|\.ghe\.com$|^[^.]*$/.test(host) ? undefined : host
  } catch {
    return undefined
  }
}

/** People with two accounts reach GitHub by an alias. With -G, ssh only reads its configuration. */
function sshHostName(alias: string, env: Environment): string {
  const { stdout } = spawnSync('ssh', ['-G', '--', alias], { env, encoding: 'utf8', timeout: 5000 })
  return /^hostname (.*)$/m.exec(stdout ?? '')?.[1] ?? alias
}
