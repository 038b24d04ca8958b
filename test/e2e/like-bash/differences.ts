import type { SettingName } from './settings.js'

interface Difference {
  /** The words of docs/scripts.md that state it. */
  stated: string
  setting: SettingName
  command: string
  /** What each prints on stdout. */
  bash: string
  ops: string
}

export const DIFFERENCES: Record<string, Difference> = {
  errexit: {
    stated: '`-e` and `pipefail` are on',
    setting: 'pipe',
    command: 'echo one; false | true; echo two',
    bash: 'one\ntwo\n',
    ops: 'one\n',
  },
  masked: {
    stated: 'Secrets are masked',
    setting: 'pipe',
    command: `echo ghp_${'a1B2'.repeat(9)}`,
    bash: `ghp_${'a1B2'.repeat(9)}\n`,
    ops: '***\n',
  },
  withheld: {
    stated: 'secret-looking variables are [withheld]',
    setting: 'pipe',
    command: 'echo "${DEPLOY_TOKEN:+set}."',
    bash: 'set.\n',
    ops: '.\n',
  },
  'file-is-pipe': {
    stated: 'A redirected stdout is a pipe to the command',
    setting: 'file',
    command: 'if test -p /dev/stdout; then echo pipe; else echo file; fi',
    bash: 'file\n',
    ops: 'pipe\n',
  },
  pager: {
    stated: 'Pagers are `cat`',
    setting: 'terminal',
    command: 'echo "pager ${PAGER:-unset}"',
    bash: 'pager unset\n',
    ops: 'pager cat\n',
  },
}
