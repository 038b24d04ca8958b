import { loadActionToShow } from '../../../catalog/load-action.js'
import type { ScriptStore } from '../../../catalog/script-store.js'
import { argRows } from '../describe-arg.js'
import { printGuide } from '../guide-view.js'
import { oneLine, print } from '../output.js'
import { isTakenBy, OWN_RUN_FLAGS } from '../run-arguments.js'
import { columns } from '../table.js'
import { usageOf } from '../usage.js'

export async function runHelp(store: ScriptStore, id: string): Promise<number> {
  const { action, graph } = await loadActionToShow(store, id)
  const ownFlags = Object.entries(OWN_RUN_FLAGS).filter(([name]) => !isTakenBy(action, name))
  const ownRows = ownFlags.map(([name, flag]): [string, string] => [
    `--${name}${flag.type === 'string' ? '=<value>' : ''}`,
    flag.describe,
  ])
  print(`${usageOf(action)}\n`)
  print(`${oneLine(action.description)}\n`)
  if (action.aliases) print(`Aliases: ${action.aliases.join(', ')}\n`)
  if (action.args.length > 0) print(`Inputs:\n${columns(argRows(action))}\n`)
  printGuide(action, graph)
  print(`Options:\n${columns(ownRows)}`)
  return 0
}
