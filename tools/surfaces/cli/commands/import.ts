import { resolve } from 'node:path'
import { findImportRoot, findSources } from '../../../adopt/import/find-sources.js'
import { planImport, type Report } from '../../../adopt/import/plan-import.js'
import { openStoreAt } from '../../../api/store.js'
import { definitionFailure } from '../../../catalog/diagnostics.js'
import { loadCatalog } from '../../../catalog/load-catalog.js'
import { isError } from '../../../catalog/problem.js'
import { Failure } from '../../../define/failure.js'
import { planChanges } from '../../../generate/plan.js'
import { applyChanges } from '../../../generate/write.js'
import { complain, count, oneLine, print, printJson } from '../output.js'
import { launcherFromHere } from '../program-name.js'

export async function importFiles({
  files = [],
  json,
}: {
  files?: string[]
  json: boolean
}): Promise<number> {
  const root = findImportRoot(process.env.OPS_ROOT || process.cwd())
  const { report, writes } = planImport(
    root,
    findSources(
      root,
      files.map((file) => resolve(file)),
    ),
  )
  applyChanges(root, writes)
  if (json) printJson(report)
  else printReport(report)
  if (writes.length > 0 && (await generate(root)) && !json) {
    print(
      `Read the new scripts, and commit them with the generated files. Next: ${launcherFromHere(root)} list`,
    )
  }
  return 0
}

/** A script that was broken before does not undo the import. */
async function generate(root: string): Promise<boolean> {
  try {
    const catalog = await loadCatalog(openStoreAt(root))
    const errors = catalog.problems.filter(isError)
    if (errors.length > 0) throw await definitionFailure(root, errors)
    applyChanges(root, planChanges(root, catalog))
    return true
  } catch (error) {
    if (!(error instanceof Failure)) throw error
    complain(error.message)
    complain(
      'The scripts are written, but not the generated files. Correct the above, then run ".ops/ops gen".',
    )
    return false
  }
}

export function printReport({ imported, changed, skipped }: Report): void {
  const section = <Item extends { source: string; name: string }>(
    title: string,
    items: Item[],
    detail: (item: Item) => string,
  ): void => {
    for (const source of new Set(items.map((item) => item.source))) {
      const lines = items
        .filter((item) => item.source === source)
        .map((item) => `  ${oneLine(`"${item.name}"${detail(item)}`)}\n`)
      print(`${title} ${oneLine(source)}:\n${lines.join('')}`)
    }
  }
  section('Imported from', imported, ({ file }) => ` -> ${file}`)
  section('Changed from', changed, ({ reason }) => `: ${reason}`)
  section('Skipped in', skipped, ({ reason }) => `: ${reason}`)
  const actions = new Set(imported.map(({ id }) => id)).size
  const outcome =
    actions > 0
      ? `Imported ${count(actions, 'action')}`
      : 'Nothing new to import, so no file was changed'
  print(`${outcome}${skipped.length > 0 ? `; skipped ${skipped.length}` : ''}.`)
}
