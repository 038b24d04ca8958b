import { isatty } from 'node:tty'
import { approveRequest, requirePerson } from '../../../api/requests.js'
import { findRoot } from '../../../catalog/find-root.js'
import { generatedActionsIfAny } from '../../../catalog/generated-catalog.js'
import { LAUNCHER } from '../../../catalog/paths.js'
import { Failure } from '../../../define/failure.js'
import { EXIT_CODES } from '../../../define/result.js'
import { ownStreams } from '../../../process/own-streams.js'
import { interruptSignal } from '../interrupts.js'
import { startFolder } from '../open-store.js'
import { terminalApprover } from '../prompt.js'
import { RunView } from '../run-view.js'

export async function approve({ requestId }: { requestId: string }): Promise<number> {
  requirePerson('approves')
  if (!isatty(0) || !isatty(2)) {
    throw new Failure(
      'CONFIRMATION_REQUIRED',
      'Only a person at a terminal approves a request. Run this with stdin and stderr not ' +
        `redirected, or use "${LAUNCHER} panel".`,
    )
  }
  const root = findRoot(startFolder())
  const streams = await ownStreams()
  const view = new RunView(root, streams)
  const result = await approveRequest(root, requestId, {
    approve: view.whileAsking(terminalApprover(process.stdin, process.stderr, streams.terminal)),
    streams,
    onEvent: view.onEvent,
    signal: interruptSignal(),
  }).catch((error: unknown) => {
    if (!(error instanceof Failure) || error.code !== 'DENIED') throw error
    throw new Failure(
      'DENIED',
      `${error.message} To tell the agent no: ${LAUNCHER} deny ${requestId} [reason]`,
    )
  })
  const { steps, exec } = generatedActionsIfAny(root).find(({ id }) => id === result.actionId) ?? {}
  await view.finish(result, { isWorkflow: !!steps, isScript: !exec, offerResume: false })
  view.announce('the agent gets this Result when it repeats its call.')
  return result.error ? EXIT_CODES[result.error.code] : 0
}
