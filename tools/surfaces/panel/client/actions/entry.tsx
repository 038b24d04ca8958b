import type { VNode } from 'preact'
import type { Button } from '../../../../generate/emitters/panel.js'
import { Disclosure } from '../parts/disclosure.js'
import { Icon } from '../parts/icons.js'
import { RunCard } from '../runs/run-card.js'
import { changeDraft, openForm, startRun } from '../state/draft.js'
import { toSubmit } from '../state/form-values.js'
import { hasFieldErrors } from '../state/run-status.js'
import { useCutOff, useSelected, useStore, type Draft } from '../state/store.js'
import { useDraft } from '../state/use-draft.js'
import { useRevealed } from '../state/use-revealed.js'
import { Definition } from './definition.js'
import { Fields, FoldedEdits } from './form.js'
import { Guide } from './guide.js'

const EFFECT_TONES = { read: 'good', write: 'warning', destructive: 'danger' }

/** With `diagnostics`, the script no longer loads, and `button` is how it last was. */
export function Entry({ button, diagnostics }: { button: Button; diagnostics: string[] }): VNode {
  const { id, label, description, fields } = button
  const store = useStore()
  const runs = useSelected((state) => state.runs.get(id)) ?? []
  const draft = useDraft(button)
  const element = useRevealed(id, ({ form }) => form && openForm(store, button, form))
  const change = (changed: Partial<Draft>): void => changeDraft(store, button, changed)
  const isBroken = diagnostics.length > 0
  const isCutOff = useCutOff()
  const isBusy = draft.isBusy && !isCutOff
  const hasGuide =
    !isBroken && Boolean(button.notes ?? button.examples?.[0] ?? button.requires?.[0])
  const needsInput = fields.some(({ required }) => required)
  const isOpen = draft.isOpen && (fields.length > 0 || Object.keys(draft.edits).length > 0)

  const submit = (event: Event): void => {
    event.preventDefault()
    if (isBusy) return
    const { edits, resume, toRetype } = draft
    const mustRetype = fields.some(({ name }) => toRetype.includes(name))
    if (mustRetype || ((needsInput || resume) && !isOpen)) return openForm(store, button)
    change({ errors: new Map(), notes: [], resume: undefined })
    const values = toSubmit(fields, edits)
    void startRun(store, button, store.call('run', { id, values, exact: true, resume }))
  }

  // An entry has one Run button, which moves to the foot of the form when the form opens.
  const runButton = (
    <button
      type="submit"
      class={button.effect === 'destructive' ? 'button acts primary danger' : 'button acts primary'}
      disabled={isBroken || isCutOff}
      // A disabled button would lose the keyboard's focus.
      aria-disabled={isBusy}
    >
      <Icon name={isBusy ? 'running' : 'play'} />
      {draft.resume ? 'Resume' : 'Run'} <span class={isOpen ? undefined : 'unseen'}>{label}</span>
    </button>
  )
  return (
    <article class="entry" ref={element} tabIndex={-1}>
      <form noValidate autocomplete="off" onSubmit={submit}>
        <div class="entry-head">
          <div class="about">
            <div class="title">
              <h3>{label}</h3>
              {isBroken ? (
                <span class="badge danger">does not load</span>
              ) : (
                <Badges button={button} />
              )}
            </div>
            <p class="description">{description}</p>
          </div>
          <div class="buttons">
            {hasGuide && (
              <Disclosure
                isOpen={draft.showsGuide}
                onToggle={(showsGuide) => change({ showsGuide })}
              >
                Guide
              </Disclosure>
            )}
            {fields.length > 0 && (
              <Disclosure
                isOpen={isOpen}
                onToggle={(opens) => change({ isOpen: opens, wantsFocus: opens })}
              >
                {needsInput ? 'Inputs' : 'Options'}
              </Disclosure>
            )}
            {!isBroken && (
              <Disclosure
                isOpen={draft.showsDefinition}
                onToggle={(showsDefinition) => change({ showsDefinition })}
              >
                Definition
              </Disclosure>
            )}
            {!isOpen && runButton}
          </div>
        </div>
        {isBroken && <pre class="problem">{diagnostics.join('\n')}</pre>}
        {isOpen ? (
          <Fields button={button} draft={draft} runButton={runButton} />
        ) : (
          <FoldedEdits button={button} draft={draft} />
        )}
      </form>
      {hasGuide && draft.showsGuide && (
        <Guide button={button} onExample={(edits) => openForm(store, button, { edits })} />
      )}
      {!isBroken && draft.showsDefinition && (
        <Definition
          button={button}
          onHistory={() => store.update({ view: 'history', historyOf: id })}
        />
      )}
      {runs
        .filter((run) => !hasFieldErrors(run))
        .map((run) => (
          <RunCard key={run.key} run={run} />
        ))}
    </article>
  )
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
