import { defineAction, OpsError } from 'ops-as-code'

// These branches are never deleted. The first that exists is the base, unless origin names its
// default branch.
const LONG_LIVED = ['main', 'master', 'trunk', 'develop']

export default defineAction({
  description:
    'Delete the local branches that are merged into the default branch, or only list them with preview. Returns each with its commit, from which "git branch <name> <commit>" restores it.',
  category: 'Git',
  effect: 'destructive',
  confirm: { question: 'Delete the merged local branches?', when: { preview: [false] } },
  agentTool: true,
  inputs: {
    preview: { type: 'boolean', description: 'Only list them, and delete nothing', default: false },
    base: { type: 'string', description: 'Merged into this branch, instead of the default one' },
    keep: { type: 'string', list: true, description: 'Further branches to keep', default: [] },
  },
  outputSchema: {
    type: 'object',
    properties: {
      base: { type: 'string' },
      deleted: { type: 'boolean', description: 'False for a preview' },
      branches: {
        type: 'array',
        items: {
          type: 'object',
          properties: { name: { type: 'string' }, commit: { type: 'string' } },
          required: ['name', 'commit'],
        },
      },
    },
    required: ['base', 'deleted', 'branches'],
  },
  async run({ inputs, $ }) {
    const git = $({ quiet: true })
    const refs = async (format: string, ...filters: string[]): Promise<string[]> =>
      (await git`git for-each-ref --format=${format} ${filters}`).lines().filter(Boolean)

    // Whole ref names, since a tag may have the name of a branch.
    const local = await refs('%(refname)', 'refs/heads')
    const base =
      [`refs/heads/${inputs.base}`].find((ref) => inputs.base && local.includes(ref)) ??
      inputs.base ??
      (await refs('%(symref)', 'refs/remotes/origin/HEAD'))[0] ??
      LONG_LIVED.map((name) => `refs/heads/${name}`).find((ref) => local.includes(ref))
    if (!base) throw new OpsError('Cannot tell the default branch. Name it with --base.')
    const resolved =
      await git`git rev-parse --verify --quiet --symbolic-full-name ${base}`.nothrow()
    if (!resolved.ok) throw new OpsError(`There is no branch "${base}". Check --base.`)

    const defaults = await refs('%(symref)', 'refs/remotes/*/HEAD')
    const configured = await git`git config init.defaultBranch`.nothrow()
    const kept = new Set([
      ...LONG_LIVED,
      ...inputs.keep,
      configured.stdout.trim(),
      ...[resolved.stdout.trim(), ...defaults].map(branchName),
    ])

    // worktreepath is set for the current branch, and for one that another worktree has.
    const format = '%(refname) %(objectname) %(worktreepath)%(symref)'
    const branches = (await refs(format, `--merged=${base}`, 'refs/heads')).flatMap((line) => {
      const [ref = '', commit = '', inUse] = line.split(' ')
      return inUse || kept.has(branchName(ref)) ? [] : { name: branchName(ref), commit }
    })

    if (!inputs.preview && branches.length > 0) {
      // -D, because -d checks for a merge into the current branch, not into the base. The log names
      // each deleted branch's commit.
      await $`git branch -D -- ${branches.map(({ name }) => name)}`
    }
    return { base: base.replace(/^refs\/\w+\//, ''), deleted: !inputs.preview, branches }
  },
})

function branchName(ref: string): string {
  return ref.replace(/^refs\/(heads|remotes\/[^/]+)\//, '')
}
