import type { Button } from '../../../generate/emitters/panel.js'
import type { HistoryEntry } from '../protocol.js'
import { fromInputs } from './form-values.js'
import type { Store } from './store.js'

const MASK = '***'

/**
 * Repeats a recorded run. If the recorded inputs may differ from what was typed, as after
 * redaction, it opens the form instead.
 */
export async function runAgain(store: Store, button: Button, entry: HistoryEntry): Promise<void> {
  const { id, fields } = button
  const values = fromInputs(fields, entry.inputs)
  const isDoubtful =
    (entry.inputs === null && fields.length > 0) || JSON.stringify(values).includes(MASK)
  store.update({ view: 'actions', query: '', revealed: isDoubtful ? { id, values } : { id } })
  if (!isDoubtful) await store.call('run', { id, values })
}
