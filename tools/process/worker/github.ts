import type { GitHub } from '../../define/github.js'
import { requireCompiled } from '../compile-cache/main.js'
import { distFile } from '../installation.js'
import type { Job } from '../protocol.js'

const HINT = "Add 'GITHUB_TOKEN' to this action's secrets, and set that variable."

interface Client {
  connectToGitHub(root: string, env: Job['env'], tokenHint: string): GitHub
}

/** Octokit is a bundle of its own, so that only a script that calls `github()` waits for it. */
export function createGitHub({ root, env }: Job): () => GitHub {
  let github: GitHub | undefined
  return () =>
    (github ??= (requireCompiled(distFile('github.cjs')) as Client).connectToGitHub(
      root,
      env,
      HINT,
    ))
}
