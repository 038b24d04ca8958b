import type { VNode } from 'preact'
import { formatTime } from './format.js'
import { Icon, Status } from './icons.js'
import { useSelected, useStore } from './store.js'

/**
 * The running services. They are always shown, since a service outlives the run that started it.
 */
export function Services(): VNode | null {
  const store = useStore()
  const services = useSelected((state) => state.services)
  if (services.length === 0) return null
  return (
    <div class="services">
      <p class="caption">Services</p>
      <ul>
        {services.map(({ id, state, startedAt }) => (
          <li key={id}>
            <code>{id}</code>
            <Status status={state} />
            <span class="figure when">since {formatTime(startedAt)}</span>
            <button
              type="button"
              class="button small"
              onClick={() => void store.attempt(store.call('stopService', { id }))}
            >
              <Icon name="stop" />
              Stop <span class="unseen">{id}</span>
            </button>
          </li>
        ))}
      </ul>
    </div>
  )
}
