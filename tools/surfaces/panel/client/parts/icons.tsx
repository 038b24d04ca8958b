import type { VNode } from 'preact'

const RING = 'M8 1.75a6.25 6.25 0 1 0 0 12.5a6.25 6.25 0 0 0 0-12.5'

const PATHS = {
  chevron: 'M6 4l4 4-4 4',
  play: 'M5 3.5v9l7.5-4.5z',
  stop: 'M4.5 4.5h7v7h-7z',
  search: 'M7 2.5a4.5 4.5 0 1 0 0 9a4.5 4.5 0 0 0 0-9M10.5 10.5l3 3',
  succeeded: `${RING}M5.3 8.2l1.9 1.9 3.5-3.9`,
  failed: `${RING}M6 6l4 4M10 6l-4 4`,
  stopped: `${RING}M5.5 8h5`,
  waiting: RING,
  running: 'M8 1.75a6.25 6.25 0 1 1-6.25 6.25',
}

export type IconName = keyof typeof PATHS

export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  )
}

const STATUS_ICONS: Record<string, IconName> = {
  succeeded: 'succeeded',
  ready: 'succeeded',
  failed: 'failed',
  crashed: 'failed',
  refused: 'failed',
  'timed out': 'failed',
  running: 'running',
  starting: 'running',
  waiting: 'waiting',
  requested: 'waiting',
  'waiting for approval': 'waiting',
}

/**
 * The icon for the status of a run, a step or a service. The status is always written beside it.
 */
export function StatusIcon({ status }: { status: string }): VNode {
  return <Icon name={STATUS_ICONS[status] ?? 'stopped'} />
}

export function Status({ status }: { status: string }): VNode {
  return (
    <span class="status">
      <StatusIcon status={status} />
      {status.charAt(0).toUpperCase() + status.slice(1)}
    </span>
  )
}
