import { spawnSync } from 'node:child_process'

/**
 * What the `ps` of macOS prints. Undefined where it cannot start: it is setuid, which Seatbelt
 * forbids, and coding agents run their shells under Seatbelt.
 */
export function ps(args: readonly string[], env?: NodeJS.ProcessEnv): string | undefined {
  const { stdout, error } = spawnSync('/bin/ps', args, {
    encoding: 'utf8',
    env,
    maxBuffer: Infinity,
  })
  return error ? undefined : stdout
}
