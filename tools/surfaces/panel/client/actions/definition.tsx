import type { VNode } from 'preact'
import { isRecord } from '../../../../base/json.js'
import type { Button } from '../../../../generate/emitters/panel.js'
import { asText } from '../base/format.js'
import { useAnswer } from '../base/hooks.js'
import { useStore } from '../state/store.js'

/** The action as ops sees it: with its defaults, and what it takes on from those that it reaches. */
export function Definition({
  button,
  onHistory,
}: {
  button: Button
  onHistory: () => void
}): VNode {
  const store = useStore()
  const { value, problem } = useAnswer(() => store.call('definition', { id: button.id }), [button])
  if (!value) return <p class={problem ? 'problem' : 'definition muted'}>{problem ?? 'Loading…'}</p>

  const { origin, source, args, ...rest } = value
  const fields = {
    ...rest,
    inputs: Object.fromEntries(
      args.map(({ name, ...arg }) => [name, { ...arg, description: undefined }]),
    ),
  }
  const shown = Object.entries(fields).filter(
    ([name, field]) =>
      !['name', 'description', 'examples', 'notes'].includes(name) && !isEmpty(field),
  )
  return (
    <div class="definition">
      <div class="spread">
        <p>
          Defined in <code>{source}</code>
          {origin !== source && <span class="muted"> · origin: {origin}</span>}
        </p>
        <button type="button" class="link" onClick={onHistory}>
          Past runs
        </button>
      </div>
      <dl class="pairs">
        {shown.map(([name, field]) => (
          <div>
            <dt>{name}</dt>
            <dd>{layOut(field)}</dd>
          </div>
        ))}
      </dl>
    </div>
  )
}

function isEmpty(value: unknown): boolean {
  return value === undefined || ['[]', '{}', 'null'].includes(JSON.stringify(value))
}

/** A map gets a line for each member. */
function layOut(value: unknown): string {
  if (!isRecord(value)) return asText(value)
  return Object.entries(value)
    .map(([name, member]) => `${name}: ${onOneLine(member)}`)
    .join('\n')
}

function onOneLine(value: unknown): string {
  if (!isRecord(value)) return asText(value)
  const members = Object.entries(value).filter(([, member]) => !isEmpty(member))
  return `{ ${members.map(([name, member]) => `${name}: ${JSON.stringify(member)}`).join(', ')} }`
}
