import { findSources, usualFilesIn } from '../../../adopt/import/find-sources.js'
import { planImport } from '../../../adopt/import/plan-import.js'
import { someOf } from '../../../base/text.js'
import { Failure } from '../../../define/failure.js'
import { applyChanges } from '../../../generate/write.js'
import { canAsk } from '../ask/can-ask.js'
import { complain, count, oneLine, print } from '../output.js'
import { printReport } from './import.js'

const MOST_FILES = 4

/** `answer` is that of the flag. Resolves to whether there is something left to import. */
export async function offerImport(root: string, answer: boolean | undefined): Promise<boolean> {
  if (answer === false) return false
  try {
    if (usualFilesIn(root).length === 0) return false
    const { report, writes } = planImport(root, findSources(root))
    if (writes.length === 0) return false
    const files = [...new Set(report.imported.map(({ source }) => source))]
    const found = `${count(report.imported.length, 'task')} in ${someOf(files, MOST_FILES)}`
    print(`\nFound ${oneLine(found)} to import. Those files stay as they are, and keep working.`)
    if (!(answer ?? (await wantsImport()))) return true
    applyChanges(root, writes)
    printReport(report)
    return false
  } catch (error) {
    // A file that cannot be imported is no reason to leave ops half set up.
    if (!(error instanceof Failure)) throw error
    complain(error.message)
    return true
  }
}

async function wantsImport(): Promise<boolean> {
  if (!canAsk()) return false
  const { confirm } = await import('@clack/prompts')
  return (await confirm({ message: 'Import them now?' })) === true
}
