/**
 * Gives what puts the line ends of `own` in the place of those of `base`, if each has only one kind.
 * git may write a file with other ones than the person's editor, and every line would then conflict.
 */
export function lineEndsAdapter(base: Buffer, own: Buffer): (text: Buffer) => Buffer {
  const [from, to] = [base, own].map(lineEndOf)
  if (!from || !to || from === to) return (text) => text
  return (text) => Buffer.from(text.toString('latin1').replace(/\r?\n/g, to), 'latin1')
}

function lineEndOf(bytes: Buffer): string | undefined {
  const ends = new Set(bytes.toString('latin1').match(/\r?\n/g))
  return ends.size === 1 && !bytes.includes(0) ? [...ends][0] : undefined
}
