/** By major version: the first minor and patch that tsx trusts. The list is tsx's own. */
const FIRST_SOUND: Record<number, [minor: number, patch: number]> = {
  22: [22, 3],
  24: [11, 1],
  25: [1, 0],
}
const ALWAYS_SOUND_FROM = 26

/**
 * Does tsx use `module.registerHooks` on this Node? Earlier ones have the function, but cannot load
 * CommonJS through it. Our hooks must be registered in the same way as tsx's, to run around them.
 */
export function hasSoundSyncHooks(nodeVersion: string): boolean {
  const [major = 0, minor = 0, patch = 0] = nodeVersion.split('.').map((part) => parseInt(part))
  const first = FIRST_SOUND[major]
  if (!first) return major >= ALWAYS_SOUND_FROM
  return minor === first[0] ? patch >= first[1] : minor > first[0]
}
