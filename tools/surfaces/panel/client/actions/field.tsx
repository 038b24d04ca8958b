import type { VNode } from 'preact'
import { useId } from 'preact/hooks'
import { traitsOf } from '../../../../catalog/input-types.js'
import type { Field } from '../../../../generate/emitters/panel.js'
import { asText } from '../base/format.js'
import { canBeEmptied, type FormValue } from '../state/form-values.js'
import { useSelected } from '../state/store.js'

interface Props {
  field: Field
  value: FormValue
  onChange: (value: FormValue) => void
}

/** What ties a control to its label, hint and error. */
interface Wiring {
  id: string
  name: string
  'aria-describedby': string
  'aria-invalid': boolean
  'aria-required': boolean
}

export function FormField({ error, ...props }: Props & { error?: string }): VNode {
  const { field } = props
  const id = `ops-${useId()}`
  const wiring = {
    id,
    name: field.name,
    'aria-describedby': `${id}-hint`,
    'aria-invalid': error !== undefined,
    'aria-required': field.required,
  }
  const isEmptied = canBeEmptied(field) && ![props.value].flat().some(Boolean)
  const hints = [
    field.description,
    ...limitsOf(field),
    ...(isEmptied ? ['runs with an empty list'] : []),
  ]
  const isSecret = useSelected(({ catalog }) => catalog?.secretInputs.includes(field.name))
  const Control = field.list ? ListControl : SingleControl
  return (
    <div class={isSecret ? 'field secret' : 'field'}>
      <div class="field-name">
        <label for={id}>{field.name}</label>
        {field.required && <span class="muted">required</span>}
      </div>
      <div class={field.control === 'checkbox' && !field.list ? 'control inline' : 'control'}>
        <Control {...props} wiring={wiring} />
        <div id={`${id}-hint`}>
          {error && (
            <p class="field-error" role="alert">
              {error}
            </p>
          )}
          <p class="hint">{hints.filter((hint) => !error?.endsWith(hint)).join(' · ')}</p>
        </div>
      </div>
    </div>
  )
}

function SingleControl({ field, value, onChange, wiring }: Props & { wiring: Wiring }): VNode {
  const typed = {
    ...wiring,
    value: String(value),
    onInput: (event: { currentTarget: { value: string } }) => onChange(event.currentTarget.value),
  }
  // The default applies when a control is empty, so the placeholder shows the default.
  const placeholder = asText(field.default ?? '')
  switch (field.control) {
    case 'checkbox':
      return (
        <input
          {...wiring}
          type="checkbox"
          checked={value === true}
          onChange={(event) => onChange(event.currentTarget.checked)}
        />
      )
    case 'select':
      return (
        <select {...typed} onChange={typed.onInput}>
          {(field.default === null || value === '') && (
            <option value="">{field.required ? 'Choose…' : placeholder || 'None'}</option>
          )}
          {optionsOf(field, [typed.value])}
        </select>
      )
    case 'textarea':
      return <textarea {...typed} rows={4} placeholder={placeholder} />
    // A browser's number field turns 1,5 into 15, and changes under the mouse wheel.
    case 'number':
    case 'text':
      return (
        <input
          {...typed}
          type="text"
          class={field.control}
          inputMode={isCount(field) ? 'numeric' : undefined}
          placeholder={placeholder}
          spellcheck={false}
          autocapitalize="off"
        />
      )
  }
}

/** A phone's keypad of digits has no minus, and may have only a comma. */
function isCount(field: Field): boolean {
  return traitsOf(field).json === 'integer' && (field.minimum ?? -1) >= 0
}

/** A value that the script no longer offers is shown too, since it is what Run would send. */
function optionsOf({ options = [] }: Field, chosen: string[]): VNode[] {
  const gone = chosen.filter((value) => value !== '' && !options.includes(value))
  return [...options, ...gone].map((option) => (
    <option key={option} value={option} selected={chosen.includes(option)}>
      {gone.includes(option) ? `${option} (no longer offered)` : option}
    </option>
  ))
}

function ListControl({ field, value, onChange, wiring }: Props & { wiring: Wiring }): VNode {
  const items = Array.isArray(value) ? value : [String(value)]
  if (field.options) {
    const choose = ({ selectedOptions }: HTMLSelectElement): void =>
      onChange(Array.from(selectedOptions, (option) => option.value))
    return (
      <select
        {...wiring}
        multiple
        size={Math.min(field.options.length, 6)}
        onChange={(event) => choose(event.currentTarget)}
      >
        {optionsOf(field, items)}
      </select>
    )
  }
  if (field.control !== 'textarea') {
    return (
      <textarea
        {...wiring}
        rows={3}
        spellcheck={false}
        value={items.join('\n')}
        onInput={(event) => onChange(event.currentTarget.value.split('\n'))}
      />
    )
  }
  // A text may hold line breaks, so each needs a box of its own.
  const texts = items.length > 0 ? items : ['']
  return (
    <>
      {texts.map((text, index) => (
        <textarea
          {...(index === 0 ? wiring : { 'aria-label': `${field.name} ${index + 1}` })}
          rows={2}
          value={text}
          onInput={(event) => onChange(texts.with(index, event.currentTarget.value))}
        />
      ))}
      <button type="button" class="link" onClick={() => onChange([...texts, ''])}>
        Add another
      </button>
    </>
  )
}

function limitsOf(field: Field): string[] {
  const { list, options, control, minimum, maximum, maxLength } = field
  return [
    list && (options ? 'any number of them' : control !== 'textarea' && 'one on each line'),
    traitsOf(field).isPath && 'from the repository root',
    field.outside && 'may be outside it',
    minimum !== undefined && `at least ${minimum}`,
    maximum !== undefined && `at most ${maximum}`,
    maxLength !== undefined && `at most ${maxLength} characters`,
  ].filter((limit) => typeof limit === 'string')
}
