import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { Button } from '../../../../generate/emitters/panel.js'
import type { HistoryEntry } from '../../protocol.js'
import { asText, summariseInputs } from '../base/format.js'
import { Dialog } from '../parts/dialog.js'
import { startRun } from '../state/draft.js'
import { fromInputs } from '../state/form-values.js'
import { revealing, useStore, type Draft, type State } from '../state/store.js'

const MASK = '***'

interface Props {
  button: Button
  entry: HistoryEntry
  /** Keeps the steps that succeeded. */
  resumes?: boolean
}

/** Starts at once only what would be the same run. Otherwise it asks, or opens the form. */
export function RunAgain({ button, entry, resumes }: Props): VNode {
  const store = useStore()
  const [warnings, setWarnings] = useState<string[]>()
  const { id, label } = button
  const resume = resumes ? entry.runId : undefined

  const goOn = (): void => {
    const form = formForDifferences(button, entry)
    store.update(revealing(id, form && { ...form, resume }))
    if (form) return
    const values = fromInputs(entry.inputs)
    void startRun(store, button, store.call('run', { id, values, exact: true, resume }), values)
  }
  const click = (): void => {
    const found = warningsOf(store.state, button, entry)
    if (found.length > 0) setWarnings(found)
    else goOn()
  }
  const answer = (isYes: boolean): boolean => {
    setWarnings(undefined)
    if (isYes) goOn()
    return true
  }
  return (
    <>
      <button type="button" class="button acts small" onClick={click}>
        {resumes ? 'Resume' : 'Run again'}
      </button>
      {warnings && (
        <Dialog
          title={`Run ${label} again?`}
          yes="Run anyway"
          isDangerous={button.effect === 'destructive'}
          onAnswer={answer}
        >
          {summariseInputs(entry.inputs) && <pre>{summariseInputs(entry.inputs)}</pre>}
          {warnings.map((text) => (
            <p class="question">{text}</p>
          ))}
        </Dialog>
      )}
    </>
  )
}

function warningsOf(
  { runs, requests }: State,
  { environments }: Button,
  entry: HistoryEntry,
): string[] {
  const { actionId, status, parentRunId, step, approvedBy, remoteUrl, environment } = entry
  const isGoing = status === 'running' || runs.get(actionId)?.some(({ result }) => !result)
  const role = step ? `the step ${step} of a workflow` : 'a part of another run'
  const wasAsked = approvedBy !== null || entry.errorCode === 'DENIED'
  return [
    isGoing && 'It is still running. This starts it a second time.',
    parentRunId &&
      `It was ${role}${wasAsked ? ', where it needed approval' : ''}. Now it runs alone, without what that run prepared or asked.`,
    environment &&
      !environments &&
      `It ran in the environment ${environment}. Now it runs in none.`,
    requests.some(({ requestId }) => requestId === entry.requestId) &&
      "An agent's request for it waits. The agent gets a result only if you approve that.",
    remoteUrl !== null && 'It ran on GitHub. Now it runs on this machine.',
  ].filter((text) => typeof text === 'string')
}

/** Undefined if the record holds all that the action takes today, and nothing else. */
function formForDifferences(
  { fields }: Button,
  { inputs, status }: HistoryEntry,
): Partial<Draft> | undefined {
  const recorded = fromInputs(inputs)
  const isInput = (name: string): boolean => fields.some((field) => field.name === name)
  const toRetype = Object.keys(recorded).filter(
    (name) => isInput(name) && asText(recorded[name]).includes(MASK),
  )
  // The record of a refusal has only what was given, without the defaults.
  const missing = fields.filter(
    (field) =>
      !Object.hasOwn(recorded, field.name) &&
      (field.required || (field.default !== null && status !== 'refused')),
  )
  const notes =
    inputs === null && fields.length > 0
      ? ['The inputs of that run were not recorded.']
      : missing.map(({ name }) => `That run had no ${name}.`)
  if (toRetype.length + notes.length === 0 && Object.keys(recorded).every(isInput)) return undefined
  return {
    edits: { ...recorded, ...Object.fromEntries(toRetype.map((name) => [name, ''])) },
    errors: new Map(toRetype.map((name) => [name, 'It is masked in the record. Enter it again.'])),
    toRetype,
    notes,
  }
}
