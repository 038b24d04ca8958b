import { createScript } from '../../../adopt/new-script.js'
import { findStarter, listStarters } from '../../../adopt/starters.js'
import { loadCatalog } from '../../../catalog/load-catalog.js'
import { openStore } from '../open-store.js'
import { print } from '../output.js'
import { launcherFromHere } from '../program-name.js'
import { UsageError } from '../usage-error.js'
import { generate } from './gen.js'

interface Options {
  id?: string
  template?: 'script' | 'command' | 'workflow' | 'service'
  from?: string
  list?: boolean
}

export async function create({ id, template = 'script', from, list }: Options): Promise<number> {
  if (list || (from === '' && id === undefined)) {
    print(`Starter actions, for --from:\n${listStarters()}`)
    return 0
  }
  const starter = from === undefined ? undefined : findStarter(from)
  const typedId = id ?? starter
  if (typedId === undefined) {
    throw new UsageError(`Give the new action an id, or a starter with --from:\n${listStarters()}`)
  }

  const store = openStore()
  const scripts = createScript(store.root, typedId, starter ? { starter } : { template })
  for (const { path } of scripts) print(`created ${path}`)
  const code = await generate(store.root, await loadCatalog(store), false)
  if (code !== 0) return code

  const verb = !starter && template === 'service' ? 'service start' : 'run'
  // A starter does real work, so suggest reading its help before running it.
  const command = `${verb} ${scripts[0]?.id}${starter ? ' --help' : ''}`
  print(`\nNext:\n  ${launcherFromHere(store.root)} ${command}`)
  return 0
}
