import { quote } from '../base/text.js'
import type { Catalog } from '../catalog/action.js'
import { parseGeneratedCatalog } from '../catalog/generated-catalog.js'
import { ACTIONS_FILE } from '../catalog/paths.js'
import { Failure } from '../define/failure.js'
import { readEvent } from '../github/event.js'
import { askGit } from '../process/git.js'
import type { Environment } from '../process/tree.js'
import { git, readBlobs } from './git.js'

const DEFAULT_BRANCHES = ['origin/HEAD', 'origin/main', 'origin/master', 'main', 'master']

export interface Base {
  ref: string
  /** The merge base of `ref` and HEAD. */
  commit: string
  /** The top of the git repository. */
  top: string
  /** From there to the folder that holds `.ops/`: `""` or `"services/api/"`. */
  prefix: string
}

export function findBase(root: string, typed: string | undefined, env: Environment): Base {
  const facts = ['--show-toplevel', '--is-shallow-repository', '--show-prefix']
  const answer = git(root, ['rev-parse', ...facts]).toString()
  const [top = root, shallow, prefix = ''] = answer.split('\n')
  const fail = (problem: string, fix: string): Failure =>
    shallow === 'true'
      ? new Failure(
          'UNAVAILABLE',
          `${problem} This clone is shallow. Run "git fetch --unshallow" and fetch the base ` +
            'branch; on GitHub Actions, give actions/checkout "fetch-depth: 0".',
        )
      : new Failure('INVALID_INPUT', `${problem} ${fix}`)

  // In a merge queue, GitHub leaves GITHUB_BASE_REF empty.
  const named = typed || readEvent(env).merge_group?.base_sha
  for (const ref of refsToTry(named, env.GITHUB_BASE_REF)) {
    const tip = askGit(root, ['rev-parse', '--verify', '--end-of-options', `${ref}^{commit}`])
    if (!tip) continue
    const commit = askGit(root, ['merge-base', tip, 'HEAD'])
    if (commit) return { ref, commit, top, prefix }
    throw fail(`${quote(ref)} and HEAD have no commit in common.`, 'Name another base.')
  }
  const wanted = named || env.GITHUB_BASE_REF
  throw wanted
    ? fail(`There is no branch, tag or commit ${quote(wanted)}.`, 'Fetch it, or name another base.')
    : fail('Cannot tell the default branch.', 'Name the base: .ops/ops diff <branch>')
}

function refsToTry(typed: string | undefined, pullRequestBase: string | undefined): string[] {
  if (typed) return [typed, `origin/${typed}`]
  return pullRequestBase ? [`origin/${pullRequestBase}`, pullRequestBase] : DEFAULT_BRANCHES
}

/** Reads the committed actions.json, if any, so that none of the base's code runs. */
export function readBaseCatalog({ top, prefix, commit }: Base): Catalog | undefined {
  const [text] = readBlobs(top, [`${commit}:${prefix}${ACTIONS_FILE}`])
  try {
    return text === undefined ? undefined : parseGeneratedCatalog(JSON.parse(text))
  } catch {
    throw new Failure(
      'INVALID_DEFINITION',
      `${ACTIONS_FILE} at ${commit.slice(0, 7)} is damaged, or from a newer ops. ` +
        'Run ".ops/ops gen" on the base branch and commit it, or name another base.',
    )
  }
}
