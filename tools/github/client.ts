import { retry } from '@octokit/plugin-retry'
import { throttling } from '@octokit/plugin-throttling'
import { Octokit } from '@octokit/rest'
import { fetchThroughProxy } from '../base/proxy.js'
import { Failure } from '../define/failure.js'
import type { GitHub } from '../define/github.js'
import type { Environment } from '../process/tree.js'
import { findRepository } from './repository.js'
import { repeatOnlyWhatIsSafe } from './safe-retry.js'

/** For a person at a terminal. */
export const TOKEN_HINT = 'Set GITHUB_TOKEN, for example to the output of "gh auth token".'

const API_VERSION = '2022-11-28'
const MOST_RETRIES = 3
const LONGEST_WAIT_SECONDS = 120

/**
 * Throws if there is no token or no repository. `tokenHint` tells the user how to supply a token.
 */
export function connectToGitHub(root: string, env: Environment, tokenHint: string): GitHub {
  const auth = env.GITHUB_TOKEN || env.GH_TOKEN
  if (!auth) throw new Failure('MISSING_SECRET', `GitHub needs a token. ${tokenHint}`)
  const { host, owner, repo } = findRepository(root, env)
  if (!env.GITHUB_API_URL && host !== 'github.com') {
    // Without GITHUB_API_URL, the token for that host would be sent to github.com.
    throw new Failure(
      'UNAVAILABLE',
      `The repository is on ${host}. Set GITHUB_API_URL to the address of its API.`,
    )
  }

  const waitAndRetry = (seconds: number, _: unknown, __: unknown, retries: number): boolean =>
    retries < MOST_RETRIES && seconds <= LONGEST_WAIT_SECONDS
  const octokit = new (Octokit.plugin(obeyRetryAfter, throttling, retry, repeatOnlyWhatIsSafe))({
    auth,
    baseUrl: env.GITHUB_API_URL?.replace(/\/+$/, '') || undefined,
    userAgent: 'ops-as-code',
    request: { fetch: fetchThroughProxy(env) },
    log: { debug: ignore, info: ignore, warn: ignore, error: ignore },
    throttle: { onRateLimit: waitAndRetry, onSecondaryRateLimit: waitAndRetry },
    // 403 and 429 are left to the throttling plugin, which knows how long to wait.
    retry: {
      retries: MOST_RETRIES,
      doNotRetry: [400, 401, 403, 404, 405, 409, 410, 422, 429, 451],
    },
  })
  octokit.hook.before(
    'request',
    ({ headers }) => void (headers['x-github-api-version'] ??= API_VERSION),
  )
  return { octokit, owner, repo }
}

/**
 * GitHub asks clients to obey `retry-after`. The throttling plugin does so only if the error's
 * message says "secondary rate", so this adds those words.
 */
function obeyRetryAfter(octokit: Pick<Octokit, 'hook'>): void {
  octokit.hook.error('request', (error) => {
    const asksToWait = 'response' in error && error.response?.headers['retry-after'] !== undefined
    if (asksToWait && [403, 429].includes(error.status) && !/secondary rate/i.test(error.message)) {
      error.message += ' (secondary rate limit)'
    }
    throw error
  })
}

function ignore(): void {}
