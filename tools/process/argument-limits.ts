// How long a list of arguments may be, and how to divide one that is longer.
const KIB = 1024
const IS_LINUX = process.platform === 'linux'

/**
 * `npm run` joins its arguments into one, of which Linux allows 128 KiB. Older macOS allows 256 KiB
 * for all arguments and variables, and a batch is in both.
 */
const BATCH_BYTES = (IS_LINUX ? 112 : 56) * KIB
/** The system's usual limit, less room for the variables. */
const COMMAND_BYTES = (IS_LINUX ? 1920 : 896) * KIB
const JOINS_ARGUMENTS = /(^|[\s/;&|(])(npm|npx|pnpm|pnpx|yarn|bun|bunx)(\s|$)/
const POINTER_BYTES = 8

/** Whether the command is known to fail if it is given all of these at once. */
export function isTooLongFor(command: string, items: string[]): boolean {
  return sizeOf(items) > (JOINS_ARGUMENTS.test(command) ? BATCH_BYTES : COMMAND_BYTES)
}

/**
 * Divides lists that go to one command. Each batch has a slice of each list, and the slices are of
 * even length: a tool that gets no path at all often works on every file.
 */
export function batchesOf(lists: string[][]): string[][][] {
  const longest = Math.max(1, ...lists.map(({ length }) => length))
  let count = Math.ceil(sizeOf(lists.flat()) / BATCH_BYTES)
  for (; ; count = Math.ceil(count * 1.1)) {
    count = Math.max(1, Math.min(count, longest))
    const batches = Array.from({ length: count }, (_, index) =>
      lists.map((list) => sliceOf(list, index, count)),
    )
    const allFit = batches.every((batch) => sizeOf(batch.flat()) <= BATCH_BYTES)
    if (allFit || count === longest) return batches
  }
}

function sliceOf(list: string[], index: number, count: number): string[] {
  const startOf = (slice: number): number => Math.ceil((list.length * slice) / count)
  return list.slice(startOf(index), startOf(index + 1))
}

/** With the quotes and escapes that JSON or a shell's quoting adds. */
function sizeOf(items: string[]): number {
  const quoted = JSON.stringify(items).replaceAll("'", "'\\''")
  return Buffer.byteLength(quoted) + items.length * POINTER_BYTES
}
