import { existsSync } from 'node:fs'
import { basename, join } from 'node:path'
import { commandLinesAbove } from '../../process/relatives.js'

/** git takes any start of a long flag that is unambiguous. */
const MEANT = /^--(allow-empty|am(e|en|end)?)$/
const TAKES_A_MESSAGE = /^(-[a-z]*m|--message)$/

/** git checks for an empty commit before its hook, and tells the hook nothing of its flags. */
export function mayBeEmpty(gitFolder: string): boolean {
  if (existsSync(join(gitFolder, 'MERGE_HEAD'))) return true
  const words = commandLinesAbove().find(
    ([program = '', ...rest]) => basename(program) === 'git' && rest.includes('commit'),
  )
  return (words ?? []).some(
    (word, index, all) => MEANT.test(word) && !TAKES_A_MESSAGE.test(all[index - 1] ?? ''),
  )
}
