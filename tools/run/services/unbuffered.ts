import type { Readiness } from '../../define/action.js'
import { distFile } from '../../process/installation.js'
import type { Environment } from '../../process/tree.js'

/**
 * Interpreters hold back output that goes to a pipe, and a service never ends to flush it. Perl and
 * Ruby have no switch for that and must be given code, so they get it only if a line is awaited.
 */
export function unbuffered(env: Environment, { log }: Readiness): Environment {
  const python = { PYTHONUNBUFFERED: '1', ...env }
  if (!log) return python
  const rubyFile = distFile('../templates/sync-stdout.rb')
  return {
    ...python,
    // Perl reads it as "use 5; $| = 1;".
    PERL5OPT: withOption(env.PERL5OPT, '-M5;$|=1'),
    RUBYOPT: withOption(env.RUBYOPT, `-r${rubyFile}`),
  }
}

/** Both variables are split at white space, and have no quotes. */
function withOption(options: string | undefined, option: string): string | undefined {
  return /\s/.test(option) ? options : [options, option].filter(Boolean).join(' ')
}
