import { posix } from 'node:path'
import { quote } from '../../base/text.js'
import type { Finding } from '../problem.js'
import type { ScriptRule } from './rule.js'

/** A glob that can match nothing would leave `ops watch` waiting in silence. */
export const watchGlobsCanMatch: ScriptRule = ({ action: { watch } }) =>
  globsThatCannotMatch('watch', watch, 'what to watch, such as "**"')

/** A glob that can match nothing would leave code unguarded in silence. */
export const sourcesCanMatch: ScriptRule = ({ action: { sources } }) =>
  globsThatCannotMatch('sources', sources, 'the files that it runs, such as "scripts/**"')

function globsThatCannotMatch(
  field: string,
  globs: readonly string[] | undefined,
  wanted: string,
): Finding[] {
  if (globs?.every((glob) => glob.startsWith('!'))) {
    return [{ path: [field], message: `"${field}" only excludes. Add ${wanted}.` }]
  }
  return (globs ?? []).flatMap((glob, index): Finding[] => {
    if (!/^(\/|\.\.(\/|$)|\$\{)/.test(posix.normalize(glob.replace(/^!/, '')))) return []
    const fix = 'Write it from the root, as in "src/**", whatever the action\'s "cwd".'
    return [{ path: [field, index], message: `${quote(glob)} is not below the root. ${fix}` }]
  })
}
