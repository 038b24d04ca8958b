import { openSync } from 'node:fs'
import { devNull } from 'node:os'

/**
 * Descriptors that a library has opened without close-on-exec, which Node cannot set. With that of
 * a pseudo-terminal, one tree could read and type into another's.
 */
export const privateDescriptors = new Set<number>()

let nothing: number | undefined

export function nullDescriptor(): number {
  return (nothing ??= openSync(devNull, 'r'))
}

/** The streams of a child, with /dev/null in the place of each private descriptor. */
export function hidingPrivate<Stream>(stdio: readonly Stream[]): (Stream | number | 'ignore')[] {
  const length = Math.max(stdio.length - 1, ...privateDescriptors) + 1
  return Array.from(
    { length },
    (_, fd) => stdio[fd] ?? (privateDescriptors.has(fd) ? nullDescriptor() : 'ignore'),
  )
}
