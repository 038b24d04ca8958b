import { messageOf } from '../../base/errors.js'
import { compilePattern } from '../../base/pattern.js'
import type { Config } from '../../define/config.js'
import type { Finding } from '../problem.js'

export function patternsCompile({ redact }: Config): Finding[] {
  return (redact?.patterns ?? []).flatMap((pattern, index) => {
    try {
      compilePattern(pattern)
      return []
    } catch (error) {
      return { path: ['redact', 'patterns', index], message: `${messageOf(error)}. Correct it.` }
    }
  })
}
