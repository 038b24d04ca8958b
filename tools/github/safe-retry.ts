import type { Octokit } from '@octokit/rest'

const READS = ['GET', 'HEAD']

/**
 * GitHub may have done the work before it answered with an error, or before the connection broke.
 * So only what reads is repeated. Even a PUT is not: its second try at a merge or a commit fails,
 * and would hide that the first one worked. A rate limit is another matter, as nothing was done.
 */
export function repeatOnlyWhatIsSafe(octokit: Pick<Octokit, 'hook'>): void {
  octokit.hook.before('request', (options) => {
    if (READS.includes(options.method.toUpperCase()) || isGraphQlQuery(options)) return
    options.request = { retries: 0, ...options.request }
  })
}

function isGraphQlQuery({ url, query }: { url: string; query?: unknown }): boolean {
  return url.endsWith('/graphql') && typeof query === 'string' && !/\bmutation\b/.test(query)
}
