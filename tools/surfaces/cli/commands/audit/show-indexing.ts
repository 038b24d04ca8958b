const CLEAR_LINE = '\r\x1b[K'
/** Less than this is indexed before a person would wonder. */
const NOTICEABLE_BYTES = 32 * 1024 ** 2

/** One line on a terminal, which is gone again when the index is ready. */
export function showIndexing(doneBytes: number, totalBytes: number): void {
  if (!process.stderr.isTTY || totalBytes < NOTICEABLE_BYTES) return
  if (process.env.TERM === 'dumb') {
    if (doneBytes === 0) process.stderr.write('Indexing the audit log.\n')
    return
  }
  const percent = Math.floor((doneBytes / totalBytes) * 100)
  const line = doneBytes < totalBytes ? `Indexing the audit log: ${percent}%` : ''
  process.stderr.write(CLEAR_LINE + line)
}
