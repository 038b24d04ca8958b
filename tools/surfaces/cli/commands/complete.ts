import { visible } from '../../../base/visible.js'
import { findRoot } from '../../../catalog/find-root.js'
import { readGeneratedCatalog } from '../../../catalog/generated-catalog.js'
import { Failure } from '../../../define/failure.js'
import { candidates } from '../completion/candidates.js'
import { escapeWithin, readLine } from '../completion/shell-line.js'
import type { Candidate, Repository } from '../completion/values.js'
import { startFolder } from '../open-store.js'
import { oneLine, print } from '../output.js'

/**
 * Answers the scripts of `ops completion`. `line` ends at the cursor. `replaced` is the end of it
 * that bash will replace: the last word, from its last `=`, `:` or open quote.
 */
export async function complete([shell, line = '', replaced = '']: string[]): Promise<number> {
  const before = readLine(line).words.slice(1)
  const typed = before.pop() ?? ''
  const offer = await candidates(generatedRepository(), before, typed)
  if (offer === 'files') {
    print('files')
    return 0
  }

  // A terminal would obey a control character, and the answer has one line for each word.
  const plain = offer.filter(({ word }) => visible(word) === word && !word.includes('\t'))
  const kept = readLine(line.slice(0, line.length - replaced.length))
  const flag = /^--[^=]*=/.exec(typed)?.[0] ?? ''
  const forBash = ({ word }: Candidate): string =>
    escapeWithin(kept.openQuote, (flag + word).slice(kept.words.at(-1)?.length))
  print(['words', ...plain.map(shell === 'zsh' ? forZsh : forBash)].join('\n'))
  return 0
}

/** As `_describe` reads it. zsh itself quotes what it puts into the line. */
function forZsh({ word, description }: Candidate): string {
  const escape = (text: string): string => text.replace(/[\\:]/g, '\\$&')
  return description ? `${escape(word)}:${escape(oneLine(description))}` : escape(word)
}

/** Pressing Tab must run no script. Without a usable catalog, commands and flags still complete. */
function generatedRepository(): Repository {
  try {
    const root = findRoot(startFolder())
    return { root, ...readGeneratedCatalog(root) }
  } catch (error) {
    if (!(error instanceof Failure)) throw error
    return { root: process.cwd(), config: {}, actions: [] }
  }
}
