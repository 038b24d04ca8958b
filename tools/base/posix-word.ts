/** One word for any sh, which may not know bash's `$'...'`. */
export function posixWord(text: string): string {
  return /^[\w.][\w./-]*$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`
}
