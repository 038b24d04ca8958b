// Changing what a person has typed and opened for an action.
import type { Button } from '../../../../generate/emitters/panel.js'
import type { FormValues } from '../../protocol.js'
import { fromEditor } from './form-values.js'
import type { Draft, State, Store } from './store.js'

export const UNFILLED = {
  edits: {},
  errors: new Map(),
  toRetype: [],
  notes: [],
  resume: undefined,
} satisfies Partial<Draft>

export function draftOf({ drafts, editor }: State, { id, fields }: Button): Draft {
  const edits = fromEditor(fields, editor)
  // With no required field, one click runs the action. So what the address filled in is shown.
  const isOpen = Object.keys(edits).length > 0 && !fields.some(({ required }) => required)
  const closed = { wantsFocus: false, showsGuide: false, showsDefinition: false }
  return drafts.get(id) ?? { ...UNFILLED, ...closed, edits, isOpen }
}

export function changeDraft(store: Store, button: Button, change: Partial<Draft>): void {
  const draft = { ...draftOf(store.state, button), ...change }
  store.update({ drafts: new Map(store.state.drafts).set(button.id, draft) })
}

/** Moves the focus into it too. `edits` replace all that was typed. */
export function openForm(store: Store, button: Button, change: Partial<Draft> = {}): void {
  const opened = { isOpen: true, wantsFocus: true }
  changeDraft(store, button, { ...(change.edits && UNFILLED), ...opened, ...change })
}

/** The entry is busy from the click on, since the host reports the run only a moment later. */
export async function startRun(
  store: Store,
  button: Button,
  request: Promise<{ key: string }>,
  edits?: FormValues,
): Promise<void> {
  changeDraft(store, button, { start: {} })
  const started = await store.attempt(request)
  changeDraft(store, button, { start: started && { ...started, edits } })
}
