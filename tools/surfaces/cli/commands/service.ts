import { actorInShell, gatedActor } from '../../../api/actor.js'
import { findServices, stopServices } from '../../../api/services.js'
import { openStore } from '../open-store.js'
import { oneLine, print, printJson } from '../output.js'
import { cell, localTime, table } from '../table.js'
import { UsageError } from '../usage-error.js'
import type { RunOptions } from './run.js'

export async function start(options: RunOptions): Promise<number> {
  const { run } = await import('./run.js')
  return run(options, { detach: true, sessionId: actorInShell(process.env).sessionId ?? undefined })
}

export async function stop({
  id,
  all,
  json,
}: {
  id?: string
  all?: boolean
  json: boolean
}): Promise<number> {
  if (Boolean(id) === Boolean(all)) {
    throw new UsageError('Give the id of a service, or --all. ".ops/ops service list" shows them.')
  }
  const store = openStore()
  const stopped = await stopServices(store.root, {
    name: id || undefined,
    actor: await gatedActor(store),
  })
  if (json) printJson(stopped)
  else if (stopped.length === 0) {
    print(id ? `${oneLine(id)} is not running.` : 'There is no service to stop.')
  } else for (const service of stopped) print(`Stopped ${cell(service.id)}.`)
  return 0
}

export function list({ json }: { json: boolean }): number {
  const services = findServices(openStore().root)
  const rows = services.map(({ id, environment, status, startedAt, caller, partOf, runId }) => [
    cell(id) + (environment === undefined ? '' : ` in ${cell(environment)}`),
    cell(status),
    localTime(startedAt),
    cell(caller),
    cell(partOf),
    runId,
  ])
  if (json) printJson(services)
  else if (rows.length === 0) print('No service is running.')
  else print(table(['Service', 'Status', 'Started', 'Caller', 'Part of', 'Run'], rows))
  return 0
}
