import { describeProblems } from '../../../catalog/diagnostics.js'
import { loadCatalog } from '../../../catalog/load-catalog.js'
import { isError } from '../../../catalog/problem.js'
import { EXIT_CODES } from '../../../define/result.js'
import { planChanges } from '../../../generate/plan.js'
import { findBase } from '../../../review/base.js'
import { FORMATS, type Format } from '../../../review/formats.js'
import type { Marks } from '../../../review/report.js'
import { review } from '../../../review/review.js'
import { openStore } from '../open-store.js'
import { complain, count, print } from '../output.js'

const STALE = 'The generated files are stale. Run ".ops/ops gen", and commit what it writes.'

interface DiffOptions {
  base?: string
  format: Format
  comment?: boolean
  /** A list when the flag is repeated. */
  'fail-on'?: keyof Marks | (keyof Marks)[]
}

export async function diff(options: DiffOptions): Promise<number> {
  const store = openStore()
  const base = findBase(store.root, options.base, process.env)
  const head = await loadCatalog(store)
  const errors = head.problems.filter(isError)
  if (errors.length > 0) {
    for (const line of await describeProblems(store.root, errors)) complain(line)
    complain('Nothing was compared. Correct the above, then try again.')
    return EXIT_CODES.INVALID_DEFINITION
  }

  const report = await review(store.root, base, head, process.env)
  // If stale generated files were merged, the next review would compare against the wrong base.
  const failures = planChanges(store.root, head).length > 0 ? [STALE] : []
  report.notes.push(...failures)
  // The runner of GitHub Actions obeys ##[command] anywhere in a line.
  print(FORMATS[options.format](report).replaceAll('##[', '##\\u005b'))

  if (options.comment) {
    const { publish } = await import('../../../review/publish.js')
    const warning = await publish(report, base, process.env)
    if (warning) complain(`ops: warning: ${warning}`)
  }
  for (const mark of [options['fail-on'] ?? []].flat()) {
    if (report[mark] > 0) failures.push(`Failed on ${count(report[mark], `${mark} change`)}.`)
  }
  for (const failure of failures) complain(failure)
  return failures.length > 0 ? EXIT_CODES.FAILED : 0
}
