import type { ComponentChildren, VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { ServiceView } from '../../protocol.js'
import { formatTime, summariseInputs } from '../base/format.js'
import { Disclosure } from '../parts/disclosure.js'
import { ErrorMessage } from '../parts/error-message.js'
import { Icon, Status } from '../parts/icons.js'
import { StoredLog } from '../parts/stored-log.js'
import { useCutOff, useSelected, useStore } from '../state/store.js'
import { useRevealed } from '../state/use-revealed.js'

const ENDINGS = ['crashed', 'ended']

/** Apart from the actions, since a service outlives the run that started it. */
export function Services(): VNode | null {
  const services = useSelected((state) => state.services)
  if (services.length === 0) return null
  return (
    <section class="group">
      <h2>Services</h2>
      <ul class="card">
        {services.map((service) => (
          <Service key={service.runId} {...service} />
        ))}
      </ul>
    </section>
  )
}

function Service({ id, runId, partOf, state, startedAt, inputs, address }: ServiceView): VNode {
  const store = useStore()
  const element = useRevealed<HTMLLIElement>(runId)
  const isCutOff = useCutOff()
  const canRestart = useSelected(({ catalog }) => catalog?.canRestart)
  const [chosen, setChosen] = useState<boolean>()
  const hasEnded = ENDINGS.includes(state)
  const showsLog = chosen ?? hasEnded
  const gist = summariseInputs(inputs)
  const name = <span class="unseen">{`${id} ${gist}`.trim()}</span>
  const control = (label: ComponentChildren, request: () => Promise<unknown>): VNode => (
    <button
      type="button"
      class="button acts small"
      disabled={isCutOff || state === 'stopping'}
      onClick={() => void store.attempt(request())}
    >
      {label} {name}
    </button>
  )
  return (
    <li class="service" ref={element} tabIndex={-1}>
      <div class="service-head">
        <Status status={isCutOff && !hasEnded ? 'unknown' : state} />
        <code class="subject">{id}</code>
        {address?.startsWith('http') ? (
          <a class="link" href={address} target="_blank" rel="noreferrer">
            {address}
          </a>
        ) : (
          address && <code>{address}</code>
        )}
        <span class="gist" title={gist}>
          {partOf ? `part of ${partOf} ${gist}` : gist}
        </span>
        <span class="figure when">started {formatTime(startedAt)}</span>
        <div class="buttons">
          <Disclosure isOpen={showsLog} onToggle={setChosen}>
            Log <span class="unseen">of {`${id} ${gist}`.trim()}</span>
          </Disclosure>
          {hasEnded && control('Dismiss', () => store.call('dismissService', { runId }))}
          {!hasEnded &&
            canRestart &&
            control('Restart', () => store.call('restartService', { runId }))}
          {!hasEnded &&
            control([<Icon name="stop" />, 'Stop'], () => store.call('stopService', { id, runId }))}
        </div>
      </div>
      {showsLog && (
        <div class="run-body">
          {hasEnded && <ErrorMessage runId={runId} />}
          <StoredLog runId={runId} isLive={!hasEnded} />
        </div>
      )}
    </li>
  )
}
