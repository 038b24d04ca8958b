import { existsSync } from 'node:fs'
import { STATE_FOLDER, statePath } from '../../state/folder.js'
import { shield, type Shielding } from '../../state/shield.js'
import { missingSdistRules } from '../sdist.js'
import type { Check, Finding } from './finding.js'

const UNSHIELDED = `"git clean -x" would remove ${STATE_FOLDER}/`

const FINDINGS: Partial<Record<Shielding, Finding>> = {
  unwritable: {
    status: 'warn',
    message: `${UNSHIELDED}, since ops cannot write in git's folder.`,
    fix: 'Run any ops command once where it can, such as outside a sandbox.',
  },
  'not ignored': {
    status: 'warn',
    message: `${UNSHIELDED}, since a line with "!" in a .gitignore matches it.`,
    fix: 'Add the line ".state" to .ops/.gitignore.',
  },
}

/** It reports only what is wrong. */
export const checkState: Check = ({ root }) => {
  const state = statePath(root)
  const finding = existsSync(state) ? FINDINGS[shield(state)] : undefined
  return [
    ...(finding ? [finding] : []),
    ...missingSdistRules(root).map(({ path, rules }): Finding => ({
      status: 'warn',
      message: `A Python sdist may get ops's logs or packages: ${path} lacks ${rules.join(' and ')}`,
      fix: 'Run ".ops/ops gen", and commit what it writes.',
    })),
  ]
}
