import { recoverLeftWork } from '../../run/staged/left-work.js'
import type { Check } from './finding.js'

export const checkUnstaged: Check = async ({ root }) =>
  (await recoverLeftWork(root)).map(({ text, needsPerson }) => ({
    status: needsPerson ? 'warn' : 'ok',
    message: text.replace(/^warning: /, ''),
  }))
