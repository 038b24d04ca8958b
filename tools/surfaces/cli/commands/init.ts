import { join, relative } from 'node:path'
import { codeOwnersHint, FIRST_ACTION, initialize, type Setup } from '../../../adopt/init/init.js'
import { findPlace } from '../../../adopt/init/place.js'
import { findStarter, listStarters, STARTERS } from '../../../adopt/starters.js'
import { openStoreAt } from '../../../api/store.js'
import { visible } from '../../../base/visible.js'
import { loadCatalog } from '../../../catalog/load-catalog.js'
import { LAUNCHER } from '../../../catalog/paths.js'
import { shellWord } from '../../../generate/shell.js'
import { paint, print } from '../output.js'
import { generate } from './gen.js'

export async function init({ starters = [] }: { starters?: string[] }): Promise<number> {
  const chosen = starters
    .flatMap((names) => names.split(/[,\s]+/).filter(Boolean))
    .flatMap((name) => (name === 'all' ? [...STARTERS.keys()] : findStarter(name)))
  const place = findPlace(process.env.OPS_ROOT || process.cwd())
  const { root } = place
  const setup = initialize(place, [...new Set(chosen)])
  report(root, setup)

  const code = await generate(root, await loadCatalog(openStoreAt(root)), false)
  if (code !== 0) return code

  const hint = codeOwnersHint(place)
  if (hint) print(`\n${hint}`)
  if (chosen.length === 0) {
    print(`\nStarter actions, to copy with "${LAUNCHER} new --from <starter>":\n${listStarters()}`)
  }
  if (setup.dependency.added?.onlyOnThisMachine) {
    print(
      '\nOnly this machine can install ops-as-code from that path. For teammates and CI,\n' +
        'change it to a git URL, or to a tarball that is committed.',
    )
  }
  const next = [
    root !== process.cwd() && `cd ${shellWord(relative(process.cwd(), root))}`,
    setup.dependency.install,
    `${LAUNCHER} ${setup.written.includes(FIRST_ACTION) ? 'run hello' : 'list'}`,
  ]
  print(`\n${paint('bold', 'Next:')}`)
  for (const command of next) if (command) print(`  ${command}`)
  return 0
}

function report(root: string, { written, kept, dependency }: Setup): void {
  const { added, folder } = dependency
  const isNews = added || written.length > 0
  print(isNews ? `Setting up ops in ${visible(root)}` : `ops is already set up in ${visible(root)}`)
  if (added) print(`added ops-as-code to ${join(folder, 'package.json')}: ${visible(added.spec)}`)
  for (const path of written) print(`created ${path}`)
  for (const id of kept) print(`kept your own ${id}`)
}
