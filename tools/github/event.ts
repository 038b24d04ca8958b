import { readFileSync } from 'node:fs'
import type { Environment } from '../process/tree.js'

/** The parts that ops reads of the event that started this run of GitHub Actions. */
interface Event {
  pull_request?: { number?: number }
  merge_group?: { base_sha?: string }
}

/** Empty outside GitHub Actions. */
export function readEvent(env: Environment): Event {
  try {
    const text = new TextDecoder().decode(readFileSync(env.GITHUB_EVENT_PATH ?? ''))
    return { ...(JSON.parse(text) as Event) }
  } catch {
    return {}
  }
}
