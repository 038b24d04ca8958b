// A `$` command that would not start with a long list of staged paths runs once for each batch.
import { mkdtempSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { temporaryFolder } from '../../base/files.js'
import { batchesOf, isTooLongFor } from '../argument-limits.js'

/** Each file in the folder `$1` holds one command line. All run, and the first failure counts. */
const RUN_EACH = `folder=$1 status=0; trap 'rm -r "$folder"' EXIT
for file in "$folder"/*; do
  line=(); while IFS= read -r -d '' word; do line+=("$word"); done < "$file"
  "\${line[@]}"; code=$?; [ $status = 0 ] && status=$code
done
exit $status`

/** The marked command of each batch. A command that can start as it is stays one. */
export function inBatches(marked: string, staged: ReadonlySet<string>): string[] {
  if (staged.size === 0) return [marked]
  // Values stand at the odd places, and those of one list have a single space between them.
  const parts = marked.split('\0')
  let longest = { start: 0, end: 0 }
  for (let start = 1, index = 1; index < parts.length; index += 2) {
    if (parts[index - 1] !== ' ') start = index
    if (!staged.has(parts[index]!)) start = index + 2
    else if (index + 1 - start > longest.end - longest.start) longest = { start, end: index + 1 }
  }
  const paths = parts.slice(longest.start, longest.end).filter((_, index) => index % 2 === 0)
  const before = parts.slice(0, longest.start).join('\0')
  const after = parts.slice(longest.end).join('\0')
  if (!isTooLongFor(before.replaceAll('\0', ''), paths)) return [marked]
  return batchesOf([paths]).map(([batch = []]) => [before, batch.join('\0 \0'), after].join('\0'))
}

/** The arguments for a bash that runs these command lines, which would not fit into its own. */
export function runningEach(lines: string[][]): string[] {
  const folder = mkdtempSync(join(temporaryFolder(), 'ops-'))
  for (const [index, line] of lines.entries()) {
    writeFileSync(join(folder, String(index).padStart(6, '0')), `${line.join('\0')}\0`)
  }
  return ['--norc', '-c', RUN_EACH, 'bash', folder]
}
