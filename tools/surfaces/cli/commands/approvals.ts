import { listRequests } from '../../../api/requests.js'
import { findRoot } from '../../../catalog/find-root.js'
import { LAUNCHER } from '../../../catalog/paths.js'
import { startFolder } from '../open-store.js'
import { print, printJson } from '../output.js'
import { cell, localTime, table } from '../table.js'

const HEADINGS = ['ASKED', 'REQUEST', 'ACTION', 'EFFECT', 'LEFT', 'INPUTS']

export async function approvals({ json }: { json: boolean }): Promise<number> {
  const requests = await listRequests(findRoot(startFolder()))
  const rows = requests.map(({ createdAt, requestId, actionId, effect, expiresAt, inputs }) => [
    localTime(createdAt),
    requestId,
    cell(actionId),
    cell(effect),
    `${Math.ceil((Date.parse(expiresAt) - Date.now()) / 60_000)} min`,
    cell(inputs).replace(/^\{\}$/, '-'),
  ])
  if (json) printJson(requests)
  else if (rows.length === 0) print('No request waits.')
  else {
    print(table(HEADINGS, rows))
    print(
      `\nAnswer one with "${LAUNCHER} approve <request>" or "${LAUNCHER} deny <request> [reason]".`,
    )
  }
  return 0
}
