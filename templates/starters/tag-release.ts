import { defineAction, OpsError } from 'ops-as-code'

export default defineAction({
  description:
    'Tag the current commit with the next version, and push the tag if asked. Returns the tag and its commit.',
  category: 'Release',
  effect: 'write',
  // Only a push asks for approval: a local tag is easily deleted, but one that others have fetched
  // is not.
  confirm: { question: 'Tag this commit, and push the tag to origin?', when: { push: [true] } },
  exclusive: true,
  inputs: {
    bump: {
      type: 'choice',
      description: 'Which part of the last version to raise',
      options: ['patch', 'minor', 'major'],
      default: 'patch',
    },
    version: {
      type: 'string',
      description: 'An exact version instead, such as 2.0.0-rc.1',
      pattern: '^v?\\d+\\.\\d+\\.\\d+(-[0-9A-Za-z.-]+)?$',
    },
    push: { type: 'boolean', description: 'Push the tag to origin', default: false },
  },
  outputSchema: {
    type: 'object',
    properties: {
      tag: { type: 'string' },
      commit: { type: 'string' },
      pushed: { type: 'boolean' },
    },
    required: ['tag', 'commit', 'pushed'],
  },
  async run({ inputs, $ }) {
    const git = $({ quiet: true })
    const head = await git`git rev-parse --verify --quiet HEAD`.nothrow()
    if (!head.ok) throw new OpsError('There is no commit to tag. Commit something first.')
    if ((await git`git status --porcelain --untracked-files=no`).stdout) {
      throw new OpsError('The tag would leave out uncommitted changes. Commit or stash them.')
    }

    const earlier = await git`git tag --merged HEAD --sort=-version:refname`
    const releases = earlier.lines().filter((name) => /^v?\d+\.\d+\.\d+$/.test(name))
    const last = releases.find((name) => name.startsWith('v')) ?? releases[0] ?? 'v0.0.0'
    const prefix = last.startsWith('v') ? 'v' : ''
    const tag = prefix + (inputs.version?.replace(/^v/, '') ?? raise(last, inputs.bump))
    if ((await git`git tag --list ${tag}`).stdout) {
      throw new OpsError(`The tag ${tag} exists already. Choose another with --version.`)
    }

    await $`git tag --annotate --message=${`Release ${tag}`} ${tag}`
    if (inputs.push && !(await $`git push origin ${`refs/tags/${tag}`}`.nothrow()).ok) {
      // The local tag is removed, or the next try would skip a version.
      await git`git tag --delete ${tag}`
      throw new OpsError(`${tag} could not be pushed, and was removed again. The log says why.`)
    }
    return { tag, commit: head.stdout.trim(), pushed: inputs.push }
  },
})

function raise(version: string, part: 'patch' | 'minor' | 'major'): string {
  const [major = 0, minor = 0, patch = 0] = version.replace(/^v/, '').split('.').map(Number)
  if (part === 'major') return `${major + 1}.0.0`
  return part === 'minor' ? `${major}.${minor + 1}.0` : `${major}.${minor}.${patch + 1}`
}
