import { denyRequest } from '../../../api/requests.js'
import { findRoot } from '../../../catalog/find-root.js'
import { startFolder } from '../open-store.js'
import { print } from '../output.js'
import { cell } from '../table.js'

export async function deny(options: { requestId: string; reason?: string }): Promise<number> {
  const denial = { by: 'terminal', reason: options.reason }
  const { requestId, actionId } = await denyRequest(
    findRoot(startFolder()),
    options.requestId,
    denial,
  )
  print(
    `Denied request ${requestId} to run ${cell(actionId)}. The agent hears so when it repeats its call.`,
  )
  return 0
}
