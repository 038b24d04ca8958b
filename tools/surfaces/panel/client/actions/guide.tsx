import type { VNode } from 'preact'
import type { Button } from '../../../../generate/emitters/panel.js'
import type { FormValues } from '../../protocol.js'
import { useAnswer } from '../base/hooks.js'
import { Command } from '../parts/command.js'
import { fromInputs } from '../state/form-values.js'
import { useStore } from '../state/store.js'

interface Props {
  button: Button
  /** Fills in the form. Only the person starts the run. */
  onExample: (values: FormValues) => void
}

/** An action's notes, its examples, and the programs that it requires. */
export function Guide({ button, onExample }: Props): VNode {
  const store = useStore()
  const { value, problem } = useAnswer(() => store.call('guide', { id: button.id }), [button])
  if (!value) return <p class={problem ? 'problem' : 'guide muted'}>{problem ?? 'Loading…'}</p>

  const { notesHtml, examples, programs } = value
  return (
    <div class="guide">
      {notesHtml && <div class="notes" dangerouslySetInnerHTML={{ __html: notesHtml }} />}
      {examples.map(({ description, inputs, command }) => (
        <div class="example">
          <div class="spread">
            <p>{description}</p>
            {button.fields.length > 0 && (
              <button type="button" class="link" onClick={() => onExample(fromInputs(inputs))}>
                Fill in <span class="unseen">{description}</span>
              </button>
            )}
          </div>
          <Command command={command} />
        </div>
      ))}
      {programs.map(({ name, hint }) => (
        <p>
          Requires <code>{name}</code> {hint && <span class="muted">· {hint}</span>}
        </p>
      ))}
    </div>
  )
}
