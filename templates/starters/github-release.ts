import { defineAction, OpsError } from 'ops-as-code'

export default defineAction({
  name: 'GitHub release',
  description:
    'Create the GitHub release of a tag that has been pushed, unless it has one. Returns the address of the release.',
  category: 'Release',
  effect: 'write',
  // Publishing notifies the watchers. A draft does not.
  confirm: { question: 'Publish this release on GitHub?', when: { draft: [false] } },
  secrets: ['GITHUB_TOKEN'],
  inputs: {
    tag: { type: 'string', description: 'The tag to release, such as v1.2.0', required: true },
    notes: {
      type: 'text',
      description: 'Release notes in Markdown; by default GitHub writes them',
    },
    draft: { type: 'boolean', description: 'Save it without publishing', default: false },
    prerelease: { type: 'boolean', description: 'Mark it as not yet stable', default: false },
  },
  outputSchema: {
    type: 'object',
    properties: {
      url: { type: 'string' },
      draft: { type: 'boolean' },
      created: { type: 'boolean', description: 'False if it was there, and was left as it is' },
    },
    required: ['url', 'draft', 'created'],
  },
  async run({ inputs, github }) {
    const { octokit, owner, repo } = github()

    // The tag is checked first: for a missing tag, GitHub would create one on the default branch.
    try {
      await octokit.git.getRef({ owner, repo, ref: `tags/${inputs.tag}` })
    } catch (error) {
      if ((error as { status?: number }).status !== 404) throw error
      throw new OpsError(
        `${owner}/${repo} has no tag ${inputs.tag}. Push it, and check that the token can see the repository.`,
      )
    }

    // All releases are listed, because GitHub's lookup by tag misses drafts.
    const all = await octokit.paginate(octokit.repos.listReleases, { owner, repo, per_page: 100 })
    const existing = all.find((release) => release.tag_name === inputs.tag)
    if (existing?.draft && !inputs.draft) {
      throw new OpsError(`${inputs.tag} has a draft. Publish or delete it: ${existing.html_url}`)
    }
    if (existing) return { url: existing.html_url, draft: existing.draft, created: false }

    const { data: release } = await octokit.repos.createRelease({
      owner,
      repo,
      tag_name: inputs.tag,
      name: inputs.tag,
      body: inputs.notes,
      generate_release_notes: inputs.notes === undefined,
      draft: inputs.draft,
      prerelease: inputs.prerelease,
    })
    return { url: release.html_url, draft: release.draft, created: true }
  },
})
