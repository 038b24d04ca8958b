import type { VNode } from 'preact'
import { errorText } from '../base/error-text.js'
import { useAnswer } from '../base/hooks.js'
import { useStore } from '../state/store.js'

/** Why a recorded run failed, for as long as that is kept. */
export function ErrorMessage({ runId }: { runId: string }): VNode | null {
  const store = useStore()
  const { value } = useAnswer(() => store.call('errorMessage', { runId }), [runId])
  return value ? <p class="problem">{errorText(value)}</p> : null
}
