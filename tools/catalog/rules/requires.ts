import validRange from 'semver/ranges/valid.js'
import { quote } from '../../base/text.js'
import { requirementsOf } from '../requirements.js'
import type { ScriptRule } from './rule.js'

export const versionsAreRanges: ScriptRule = ({ action }) =>
  requirementsOf(action).flatMap(({ command, version }, index) => {
    // A loose reading drops the words that it does not know, so the range is read strictly.
    if (version === undefined || validRange(version.replace(/\b0+(?=\d)/g, ''))) return []
    return {
      path: ['requires', index, 'version'],
      message: `${quote(version)} is not a range of versions for ${command}. Write it as in ">=1.6", "^20" or ">=3.10 <4".`,
    }
  })
