import { useLayoutEffect } from 'preact/hooks'
import type { Button } from '../../../../generate/emitters/panel.js'
import { changeDraft, draftOf, openForm } from './draft.js'
import { useSelected, useStore, type Draft } from './store.js'

/** The host checks the values. Only what it says of this page's own run reaches the form. */
export function useDraft(button: Button): Draft & { isBusy: boolean } {
  const store = useStore()
  useSelected((state) => state.drafts.get(button.id))
  const runs = useSelected((state) => state.runs.get(button.id)) ?? []
  const draft = draftOf(store.state, button)
  const { start } = draft
  const own = runs.find(({ key }) => key === start?.key)
  const isOver = useSelected(({ outage }) => Boolean(start?.key && (outage ?? own?.result)))

  useLayoutEffect(() => {
    if (!isOver) return
    changeDraft(store, button, { start: undefined })
    const errors = new Map(Object.entries(own?.fieldErrors ?? {}))
    if (errors.size > 0) {
      openForm(store, button, { errors, ...(start?.edits && { edits: start.edits }) })
    }
  }, [isOver, start])

  return { ...draft, isBusy: start !== undefined || runs.some(({ result }) => !result) }
}
