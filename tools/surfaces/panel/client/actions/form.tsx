import type { VNode } from 'preact'
import { useLayoutEffect, useRef } from 'preact/hooks'
import type { Button } from '../../../../generate/emitters/panel.js'
import { count } from '../base/format.js'
import { changeDraft, draftOf, UNFILLED } from '../state/draft.js'
import { changedNames, shownValue, type FormValue } from '../state/form-values.js'
import { useStore, type Draft } from '../state/store.js'
import { FormField } from './field.js'

interface Props {
  button: Button
  draft: Draft
}

export function Fields({ button, draft, runButton }: Props & { runButton: VNode }): VNode {
  const store = useStore()
  const { fields } = button
  const { edits, errors, wantsFocus } = draft
  const element = useRef<HTMLDivElement>(null)
  useLayoutEffect(() => {
    if (!wantsFocus) return
    const controls = ['[aria-invalid=true]', '[aria-required=true]', '[name]'].map((selector) =>
      element.current?.querySelector<HTMLElement>(selector),
    )
    controls.find(Boolean)?.focus()
    changeDraft(store, button, { wantsFocus: false })
  }, [wantsFocus])

  const edit = (name: string, value: FormValue): void => {
    const before = draftOf(store.state, button)
    changeDraft(store, button, {
      edits: { ...before.edits, [name]: value },
      errors: new Map([...before.errors].filter(([other]) => other !== name)),
      toRetype: before.toRetype.filter((other) => other !== name),
    })
  }
  const dropped = Object.keys(edits).filter((name) => !fields.some((field) => field.name === name))
  const notes = [
    ...draft.notes,
    ...dropped.map(
      (name) => `${name} is no longer an input, so ${JSON.stringify(edits[name])} is left out.`,
    ),
  ]
  return (
    <div class="fields" ref={element}>
      {notes.length > 0 && <p class="note">{notes.join('\n')}</p>}
      {fields.map((field) => (
        <FormField
          key={field.name}
          field={field}
          value={shownValue(field, edits)}
          error={errors.get(field.name)}
          onChange={(value) => edit(field.name, value)}
        />
      ))}
      <div class="submit">
        <div class="choices">
          {runButton}
          {Object.keys(edits).length > 0 && <Reset button={button} />}
          {errors.size > 1 && (
            <p class="field-error">
              Correct {count(errors.size, 'input')}: {[...errors.keys()].join(', ')}.
            </p>
          )}
        </div>
      </div>
    </div>
  )
}

/** Run takes what was typed into a folded form too, so that is said in its place. */
export function FoldedEdits({ button, draft }: Props): VNode | null {
  const names = changedNames(button.fields, draft.edits)
  if (names.length === 0) return null
  return (
    <p class="choices hint">
      Runs with what you entered for {names.join(', ')}. <Reset button={button} />
    </p>
  )
}

function Reset({ button }: { button: Button }): VNode {
  const store = useStore()
  return (
    <button type="button" class="link" onClick={() => changeDraft(store, button, UNFILLED)}>
      Reset
    </button>
  )
}
