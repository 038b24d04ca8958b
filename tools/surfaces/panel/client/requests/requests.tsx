import type { VNode } from 'preact'
import type { WaitingRequest } from '../../protocol.js'
import { formatTime, summariseInputs } from '../base/format.js'
import { Status } from '../parts/icons.js'
import { labelOf, useCutOff, useSelected, useStore } from '../state/store.js'

/** Agents' calls that wait for a person. */
export function Requests(): VNode | null {
  const requests = useSelected((state) => state.requests)
  if (requests.length === 0) return null
  return (
    <section class="group">
      <h2>Requests from agents</h2>
      <ul class="card">
        {requests.map((request) => (
          <Request key={request.requestId} request={request} />
        ))}
      </ul>
    </section>
  )
}

function Request({ request }: { request: WaitingRequest }): VNode {
  const store = useStore()
  const label = useSelected((state) => labelOf(state, request.actionId))
  const isCutOff = useCutOff()
  const gist = summariseInputs(request.inputs)
  return (
    <li class="request service-head">
      <Status status={isCutOff ? 'unknown' : 'requested'} />
      <span class="subject">{label}</span>
      {request.environment && <span class="badge warning">{request.environment}</span>}
      <span class="gist">{gist}</span>
      <span class="figure when">void at {formatTime(Date.parse(request.expiresAt))}</span>
      <div class="buttons">
        <button
          type="button"
          class="button acts small primary"
          disabled={isCutOff}
          onClick={() => store.update({ reviewed: request })}
        >
          Review <span class="unseen">{`${label} ${gist}`.trim()}</span>
        </button>
      </div>
    </li>
  )
}
