import { listOf, recordOf } from '../../../base/json.js'
import type { GitHook } from '../../../define/git-hook.js'
import { shellWord } from '../../../generate/shell.js'
import { textOf, unreadable, type Entry, type Source } from '../entry.js'
import { HookEntry } from './hook-entry.js'

const USUAL_CONFIG = '.pre-commit-config.yaml'

/** Those that pre-commit can be installed as. */
const HOOKS: readonly GitHook[] = [
  'pre-commit',
  'pre-merge-commit',
  'prepare-commit-msg',
  'commit-msg',
  'post-commit',
  'pre-rebase',
  'post-checkout',
  'post-merge',
  'pre-push',
  'post-rewrite',
]

/** pre-commit installs its hooks' tools and knows their files, so one step for a stage calls it. */
export function preCommitEntries({ path, document }: Source): Entry[] {
  const top = recordOf(document)
  if (!Array.isArray(top.repos)) throw unreadable(path, 'has no list of "repos". Add that key.')
  const installed = hooksNamed(top.default_install_hook_types ?? ['pre-commit'])
  const checks = top.repos.flatMap((repo) =>
    listOf(recordOf(repo).hooks).map((each) => {
      const { id, stages = top.default_stages } = recordOf(each)
      return { name: textOf(id) ?? '(no id)', hooks: stages ? hooksNamed(stages) : installed }
    }),
  )

  const workflows = HOOKS.flatMap((gitHook) => {
    if (!checks.some(({ hooks }) => hooks.includes(gitHook))) return []
    const hook = new HookEntry()
    hook.addStep('pre-commit', { command: commandFor(gitHook, path) })
    for (const { name, hooks } of checks) if (hooks[0] === gitHook) hook.addPart(name, () => name)
    hook.notes.add('To hand the hook over, run: pre-commit uninstall && ops hooks install')
    const name = gitHook === 'pre-commit' ? 'pre-commit checks' : `pre-commit checks: ${gitHook}`
    return hook.toEntries(gitHook, name, {
      name,
      description: `Run the ${gitHook} stage of ${path}. Returns what pre-commit printed.`,
      requires: ['pre-commit'],
      on: { gitHook },
    })
  })
  const manual = checks.filter(({ hooks }) => hooks.length === 0)
  const reason = 'No git hook runs it. Run it with: pre-commit run --hook-stage manual'
  return [
    ...workflows,
    ...manual.map(({ name }) => ({ name, skipped: `${reason} ${shellWord(name)}` })),
  ]
}

/** Before its version 3.2, three stages had names without `pre-`. */
function hooksNamed(stages: unknown): GitHook[] {
  const names = listOf(stages)
  return HOOKS.filter((hook) => names.includes(hook) || names.includes(hook.replace(/^pre-/, '')))
}

function commandFor(gitHook: GitHook, path: string): string {
  const config = `--config=${shellWord(path)}`
  if (gitHook === 'pre-commit') return `pre-commit run${path === USUAL_CONFIG ? '' : ` ${config}`}`
  // What pre-commit's own hook runs. It reads git's arguments and stdin as each stage needs.
  const hooksFolder = '--hook-dir="$(git rev-parse --git-path hooks)"'
  return `pre-commit hook-impl ${config} --hook-type=${gitHook} ${hooksFolder} -- "$@"`
}
