import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { CALLERS } from '../../../../define/caller.js'
import type { HistoryQuery } from '../../protocol.js'
import { useSelected, useStore } from '../state/store.js'

export type Filter = Pick<HistoryQuery, 'caller' | 'statuses' | 'since' | 'until'>

const HOUR_MS = 3_600_000
const MINUTE_MS = 60_000
const STATUSES = ['succeeded', 'failed', 'refused', 'running', 'never ended'] as const
/** The audit log has fewer statuses than the rows have words. */
const ALSO_FINDS: Record<string, string> = {
  failed: 'failed or stopped early',
  refused: 'refused or not approved',
}
const HOURS: Record<string, number> = {
  'Last hour': 1,
  'Last 24 hours': 24,
  'Last 7 days': 7 * 24,
  'Last 30 days': 30 * 24,
}
const BETWEEN = 'Between…'

export function HistoryFilters(props: { filter: Filter; onChange(filter: Filter): void }): VNode {
  const { filter } = props
  const store = useStore()
  const actionId = useSelected((state) => state.historyOf)
  const buttons = useSelected((state) => state.buttons)
  const [period, setPeriod] = useState('')
  const change = (changed: Filter): void => props.onChange({ ...filter, ...changed })
  const choosePeriod = (name: string): void => {
    const hours = HOURS[name]
    setPeriod(name)
    change({ since: hours && Date.now() - hours * HOUR_MS, until: undefined })
  }
  const chooseStatus = (name: string): void => {
    const status = STATUSES.find((each) => each === name)
    change({ statuses: status && [status] })
  }
  const named = (names: readonly string[]): [string, string][] => names.map((name) => [name, name])
  return (
    <div class="filters">
      <Menu
        label="Action"
        all="All actions"
        value={actionId}
        options={[...buttons.values()].map(({ id, label }) => [id, label])}
        onChange={(historyOf) => store.update({ historyOf })}
      />
      <Menu
        label="Status"
        all="Any status"
        value={filter.statuses?.[0]}
        options={STATUSES.map((status) => [status, ALSO_FINDS[status] ?? status])}
        onChange={chooseStatus}
      />
      <Menu
        label="Caller"
        all="Any caller"
        value={filter.caller}
        options={named(CALLERS)}
        onChange={(name) => change({ caller: CALLERS.find((each) => each === name) })}
      />
      <Menu
        label="Time"
        all="Any time"
        value={period}
        options={named([...Object.keys(HOURS), BETWEEN])}
        onChange={choosePeriod}
      />
      {period === BETWEEN && (
        <>
          <Moment label="From" onChange={(since) => change({ since })} />
          <Moment
            label="To"
            onChange={(minute) => change({ until: minute && minute + MINUTE_MS - 1 })}
          />
        </>
      )}
    </div>
  )
}

interface MenuProps {
  label: string
  all: string
  value: string | undefined
  options: [value: string, text: string][]
  onChange: (value: string) => void
}

function Menu({ label, all, value = '', options, onChange }: MenuProps): VNode {
  return (
    <select
      aria-label={label}
      value={value}
      onChange={(event) => onChange(event.currentTarget.value)}
    >
      <option value="">{all}</option>
      {options.map(([option, text]) => (
        <option value={option}>{text}</option>
      ))}
    </select>
  )
}

function Moment(props: { label: string; onChange(time: number | undefined): void }): VNode {
  return (
    <label class="moment">
      <span class="hint">{props.label}</span>
      <input
        type="datetime-local"
        onInput={(event) => props.onChange(Date.parse(event.currentTarget.value) || undefined)}
      />
    </label>
  )
}
