import type { RefObject } from 'preact'
import { useLayoutEffect, useRef, useState } from 'preact/hooks'
import type { Field } from '../../../generate/emitters/panel.js'
import type { FormValues, RunView } from '../protocol.js'
import { fromEditor, toSubmit, type FormValue } from './form-values.js'
import { useStore } from './store.js'

type Errors = Record<string, string>

export interface Form {
  element: RefObject<HTMLFormElement | null>
  isOpen: boolean
  edits: FormValues
  errors: ReadonlyMap<string, string>
  /** Opens the form and moves the focus into it. `values` replace what was typed. */
  open(values?: FormValues): void
  close(): void
  edit(name: string, value: FormValue): void
  /**
   * The values to run with. Undefined if some are invalid, and the form then shows their errors.
   */
  read(): FormValues | undefined
}

export function hasFieldErrors(run: RunView): boolean {
  return Object.keys(run.fieldErrors).length > 0
}

/** The state of an entry's form. The host checks the values, and its errors arrive in `lastRun`. */
export function useForm(fields: Field[], lastRun: RunView | undefined): Form {
  const { editor } = useStore().state
  const element = useRef<HTMLFormElement>(null)
  const [edits, setEdits] = useState(() => fromEditor(fields, editor))
  // With no required field, one click runs the action. So the form starts open if the URL filled in
  // values, for the user to see them first.
  const [isOpen, setOpen] = useState(
    Object.keys(edits).length > 0 && !fields.some(({ required }) => required),
  )
  const [errors, setErrors] = useState(new Map<string, string>())
  const [focusRequests, setFocusRequests] = useState(0)

  const open = (values?: FormValues, problems: Errors = {}): void => {
    if (values) setEdits({ ...fromEditor(fields, editor), ...values })
    setErrors(new Map(Object.entries(problems)))
    setOpen(fields.length > 0)
    setFocusRequests((requests) => requests + 1)
  }

  useLayoutEffect(() => {
    if (focusRequests === 0) return
    const find = (selector: string): HTMLElement | null | undefined =>
      element.current?.querySelector<HTMLElement>(selector)
    const control = find('[aria-invalid=true]') ?? find('[aria-required=true]') ?? find('[name]')
    control?.focus()
  }, [focusRequests])

  const refused = lastRun && hasFieldErrors(lastRun) ? lastRun : undefined
  const refusedBeforeLoad = useRef(refused?.key)
  useLayoutEffect(() => {
    if (refused && refused.key !== refusedBeforeLoad.current) {
      open(refused.values, refused.fieldErrors)
    }
  }, [refused?.key])

  return {
    element,
    isOpen,
    edits,
    errors,
    open,
    close: () => setOpen(false),
    edit(name, value) {
      setEdits((before) => ({ ...before, [name]: value }))
      setErrors((before) => new Map([...before].filter(([other]) => other !== name)))
    },
    read() {
      // A browser reports an invalid number such as "1e" or "-" as empty, and the run would use the
      // default in its place.
      const inputs = [...(element.current?.querySelectorAll('input') ?? [])]
      const unreadable = inputs.filter(({ validity }) => validity.badInput)
      if (unreadable.length === 0) {
        setErrors(new Map())
        return isOpen ? toSubmit(fields, edits) : {}
      }
      open(undefined, Object.fromEntries(unreadable.map(({ name }) => [name, 'Enter a number.'])))
    },
  }
}
