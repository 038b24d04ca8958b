import { posix } from 'node:path'
import { quote } from '../../base/text.js'
import type { Finding } from '../problem.js'
import type { ScriptRule } from './rule.js'

/** A glob that can match nothing would leave `ops watch` waiting in silence. */
export const watchGlobsCanMatch: ScriptRule = ({ action: { watch } }) => {
  if (watch?.every((glob) => glob.startsWith('!'))) {
    return [{ path: ['watch'], message: '"watch" only excludes. Add what to watch, such as "**".' }]
  }
  return (watch ?? []).flatMap((glob, index): Finding[] => {
    if (!/^(\/|\.\.(\/|$)|\$\{)/.test(posix.normalize(glob.replace(/^!/, '')))) return []
    const fix = 'Write it from the root, as in "src/**", whatever the action\'s "cwd".'
    return [{ path: ['watch', index], message: `${quote(glob)} is not below the root. ${fix}` }]
  })
}
