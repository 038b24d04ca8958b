import { spawnSync } from 'node:child_process'
import { join, relative } from 'node:path'
import { codeOwnersHint, FIRST_ACTION, initialize, type Setup } from '../../../adopt/init/init.js'
import { installDependency } from '../../../adopt/init/install.js'
import { findPlace } from '../../../adopt/init/place.js'
import { findStarter, listStarters, STARTERS } from '../../../adopt/starters.js'
import { availableActions } from '../../../api/availability.js'
import { openStoreAt } from '../../../api/store.js'
import { visible } from '../../../base/visible.js'
import { withoutInternal } from '../../../catalog/action.js'
import { loadCatalog } from '../../../catalog/load-catalog.js'
import { LAUNCHER } from '../../../catalog/paths.js'
import { EXIT_CODES } from '../../../define/result.js'
import { shellWord } from '../../../generate/shell.js'
import { canAsk } from '../ask/can-ask.js'
import { paint, print } from '../output.js'
import { generate } from './gen.js'
import { offerImport } from './init-import.js'
import { listing } from './list.js'

interface InitOptions {
  starters?: string[]
  install?: boolean
  import?: boolean
}

export async function init({
  starters = [],
  install,
  import: imports,
}: InitOptions): Promise<number> {
  const chosen = starters
    .flatMap((names) => names.split(/[,\s]+/).filter(Boolean))
    .flatMap((name) => (name === 'all' ? [...STARTERS.keys()] : findStarter(name)))
  const place = findPlace(process.env.OPS_ROOT || process.cwd())
  const { root } = place
  const setup = initialize(place, [...new Set(chosen)])
  report(root, setup)

  const isImportLeft = await offerImport(root, imports)

  const catalog = await loadCatalog(openStoreAt(root))
  const code = await generate(root, catalog, false)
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

  const { dependency } = setup
  const isInstalling = dependency.install && (install ?? (await wantsInstall(dependency.install)))
  if (isInstalling) {
    print(`\n${paint('bold', `Running ${dependency.install}`)}`)
    installDependency(root, dependency)
  }
  const isFirstTime = setup.written.includes(FIRST_ACTION)
  const saysHello = isFirstTime && (isInstalling || install)
  if (saysHello && !runHello(root)) return EXIT_CODES.FAILED

  const actions = await availableActions(root, withoutInternal(catalog.actions))
  if (actions.length > 0) print(`\n${listing(actions)}`)

  const next = [
    root !== process.cwd() && `cd ${shellWord(relative(process.cwd(), root))}`,
    !isInstalling && dependency.install,
    isImportLeft && `${LAUNCHER} import`,
    `${LAUNCHER} ${isFirstTime && !saysHello ? 'run hello' : 'list'}`,
  ]
  print(`\n${paint('bold', 'Next:')}`)
  for (const command of next) if (command) print(`  ${command}`)
  return 0
}

async function wantsInstall(command: string): Promise<boolean> {
  if (!canAsk()) return false
  const { confirm } = await import('@clack/prompts')
  return (await confirm({ message: `Run "${command}" now?` })) === true
}

/** Through the launcher, which shows that the new installation works. */
function runHello(root: string): boolean {
  print(`\n${paint('bold', `Running ${LAUNCHER} run hello`)}`)
  const options = { cwd: root, stdio: 'inherit' } as const
  return spawnSync(join(root, LAUNCHER), ['run', 'hello'], options).status === 0
}

function report(root: string, { written, extended, kept, dependency }: Setup): void {
  const { added, folder } = dependency
  const isNews = added || written.length + extended.length > 0
  print(isNews ? `Setting up ops in ${visible(root)}` : `ops is already set up in ${visible(root)}`)
  if (added) print(`added ops-as-code to ${join(folder, 'package.json')}: ${visible(added.spec)}`)
  for (const path of written) print(`created ${path}`)
  for (const path of extended) print(`updated ${path}`)
  for (const id of kept) print(`kept your own ${id}`)
}
