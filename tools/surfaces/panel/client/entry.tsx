import type { VNode } from 'preact'
import { useEffect, useRef, useState } from 'preact/hooks'
import type { Button } from '../../../generate/emitters/panel.js'
import type { FormValues } from '../protocol.js'
import { Definition } from './definition.js'
import { FormField } from './field.js'
import { shownValue } from './form-values.js'
import { Guide } from './guide.js'
import { Icon } from './icons.js'
import { RunCard } from './run-card.js'
import { useSelected, useStore } from './store.js'
import { useForm } from './use-form.js'

const EFFECT_TONES = { read: 'good', write: 'warning', destructive: 'danger' }

export function Entry({ button }: { button: Button }): VNode {
  const { id, label, description, fields } = button
  const store = useStore()
  const runs = useSelected((state) => state.runs.get(id)) ?? []
  const revealed = useSelected((state) => (state.revealed?.id === id ? state.revealed : null))
  const form = useForm(fields, runs[0])
  const element = useRef<HTMLElement>(null)
  const [showsDefinition, setShowsDefinition] = useState(false)
  const [showsGuide, setShowsGuide] = useState(false)
  const hasGuide = Boolean(button.notes ?? button.examples?.[0] ?? button.requires?.[0])
  const [isBusy, start] = useStart(id)
  const needsInput = fields.some(({ required }) => required)

  useEffect(() => {
    if (!revealed) return
    element.current?.scrollIntoView({ block: 'start' })
    element.current?.focus({ preventScroll: true })
    if (revealed.values) form.open(revealed.values)
  }, [revealed])

  const submit = (event: Event): void => {
    event.preventDefault()
    if (needsInput && !form.isOpen) return form.open()
    const values = form.read()
    if (values && !isBusy) void start(values)
  }

  // An entry has one Run button, which moves to the foot of the form when the form opens.
  const runButton = (
    <button
      type="submit"
      class={button.effect === 'destructive' ? 'button primary danger' : 'button primary'}
      disabled={isBusy}
    >
      <Icon name={isBusy ? 'running' : 'play'} />
      Run <span class={form.isOpen ? undefined : 'unseen'}>{label}</span>
    </button>
  )
  return (
    <article class="entry" ref={element} tabIndex={-1}>
      <form ref={form.element} noValidate onSubmit={submit}>
        <div class="entry-head">
          <div class="about">
            <div class="title">
              <h3>{label}</h3>
              <Badges button={button} />
            </div>
            <p class="description">{description}</p>
          </div>
          <div class="buttons">
            {hasGuide && (
              <Disclosure isOpen={showsGuide} onClick={() => setShowsGuide(!showsGuide)}>
                Guide
              </Disclosure>
            )}
            {fields.length > 0 && (
              <Disclosure
                isOpen={form.isOpen}
                onClick={() => (form.isOpen ? form.close() : form.open())}
              >
                {needsInput ? 'Inputs' : 'Options'}
              </Disclosure>
            )}
            <Disclosure
              isOpen={showsDefinition}
              onClick={() => setShowsDefinition(!showsDefinition)}
            >
              Definition
            </Disclosure>
            {!form.isOpen && runButton}
          </div>
        </div>
        {form.isOpen && (
          <div class="fields">
            {fields.map((field) => (
              <FormField
                key={field.name}
                field={field}
                value={shownValue(field, form.edits)}
                error={form.errors.get(field.name)}
                onChange={(value) => form.edit(field.name, value)}
              />
            ))}
            <div class="submit">{runButton}</div>
          </div>
        )}
      </form>
      {hasGuide && showsGuide && (
        <Guide button={button} onExample={(values) => form.open(values)} />
      )}
      {showsDefinition && (
        <Definition
          button={button}
          onHistory={() => store.update({ view: 'history', historyOf: id })}
        />
      )}
      {runs
        .filter((run) => !fields.some(({ name }) => Object.hasOwn(run.fieldErrors, name)))
        .map((run) => (
          <RunCard key={run.key} run={run} />
        ))}
    </article>
  )
}

/**
 * The entry counts as busy from the click on, since the host reports the run only a moment later.
 */
function useStart(id: string): [boolean, (values: FormValues) => Promise<void>] {
  const store = useStore()
  const runs = useSelected((state) => state.runs.get(id)) ?? []
  const [awaited, setAwaited] = useState<{ key?: string } | null>(null)
  const hasArrived = runs.some(({ key }) => key === awaited?.key)
  useEffect(() => void (hasArrived && setAwaited(null)), [hasArrived])
  const start = async (values: FormValues): Promise<void> => {
    setAwaited({})
    setAwaited((await store.attempt(store.call('run', { id, values }))) ?? null)
  }
  return [(awaited !== null && !hasArrived) || runs.some(({ result }) => !result), start]
}

function Badges({ button: { effect, approval, agentTool } }: { button: Button }): VNode {
  return (
    <>
      <span class={`badge ${EFFECT_TONES[effect]}`}>{effect}</span>
      {approval && (
        <span class="badge" title={approval}>
          approval
        </span>
      )}
      {agentTool && <span class="badge accent">agent tool</span>}
    </>
  )
}

function Disclosure(props: { isOpen: boolean; onClick: () => void; children: string }): VNode {
  return (
    <button type="button" class="button quiet" aria-expanded={props.isOpen} onClick={props.onClick}>
      {props.children}
    </button>
  )
}
