// The one place that writes users' text into a shell command.
import { visible } from '../base/visible.js'

/** One word for bash or zsh, on one line and with nothing hidden in it. */
export function shellWord(text: string): string {
  // zsh expands a word that starts with =, as =ls to the path of ls.
  if (/^(?!=)[\w@%+=:,./-]+$/.test(text)) return text
  if (visible(text) === text) return `'${text.replaceAll("'", "'\\''")}'`
  const bytes = (character: string): string =>
    Buffer.from(character).toString('hex').replace(/../g, '\\x$&')
  const escaped = [...text.replace(/['\\]/g, '\\$&')].map((character) =>
    visible(character) === character ? character : bytes(character),
  )
  return `$'${escaped.join('')}'`
}
