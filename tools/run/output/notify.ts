import { visible } from '../../base/visible.js'
import type { Notification } from '../../define/config.js'
import type { Result } from '../../define/result.js'
import type { ApprovedCall } from '../model/call.js'
import type { Identity } from '../model/identity.js'
import type { Run } from '../model/run.js'

const WAIT_MS = 5000
const LONGEST_MESSAGE = 1000

/** Posts a run's outcome to the config's webhooks. Whatever happens there, the Result stays. */
export async function notify(
  { config, grants, action }: ApprovedCall,
  { identity, emit }: Run,
  result: Result,
): Promise<void> {
  const outcome = result.ok ? 'success' : 'failure'
  const wanted = (config.notify ?? []).filter(
    ({ on = 'always', actions }) =>
      [on].flat().some((when) => when === 'always' || when === outcome) &&
      // A step is part of its workflow's outcome, unless it is asked for by name.
      (actions?.includes(identity.actionId) ?? identity.depth === 0),
  )
  const post = async ({ urlSecret, format = 'json' }: Notification): Promise<void> => {
    const url = grants.get(action.id)?.webhooks[urlSecret]
    const fault = url ? await send(url, BODIES[format](identity, result)) : 'it is not set'
    if (fault) {
      await emit({
        type: 'output',
        stream: 'stderr',
        chunk: Buffer.from(`ops: warning: could not notify ${urlSecret}: ${fault}.\n`),
      })
    }
  }
  await Promise.all(wanted.map(post))
}

/** The Result is redacted already. Neither its data nor its logs leave the machine. */
const BODIES: Record<
  NonNullable<Notification['format']>,
  (identity: Identity, result: Result) => object
> = {
  json: ({ caller, traceId }, { ok, actionId, runId, durationMs, error, exitCode }) => ({
    ok,
    actionId,
    runId,
    traceId,
    caller,
    durationMs,
    exitCode,
    error: error && { ...error, message: error.message.slice(0, LONGEST_MESSAGE) },
  }),
  // Slack reads <...> as a link or a mention, even with its markup switched off.
  slack: (identity, result) => ({
    text: describe(identity, result)
      .replaceAll('&', '&amp;')
      .replaceAll('<', '&lt;')
      .replaceAll('>', '&gt;'),
    mrkdwn: false,
  }),
  // Feishu reads <at> as a mention, and has no escape for it.
  feishu: (identity, result) => ({
    msg_type: 'text',
    content: { text: describe(identity, result).replaceAll('<', '＜') },
  }),
}

function describe({ caller }: Identity, { actionId, runId, durationMs, error }: Result): string {
  const how = error ? `failed (${error.code})` : 'succeeded'
  const title = `${actionId} ${how} after ${(durationMs / 1000).toFixed(1)} s. Caller: ${caller}. Run: ${runId}`
  return [title, ...(error?.message.slice(0, LONGEST_MESSAGE).split('\n') ?? [])]
    .map(visible)
    .join('\n')
}

/** Gives what went wrong, in words that never hold the URL. */
async function send(url: string, body: object): Promise<string | undefined> {
  try {
    const response = await fetch(url, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(body),
      redirect: 'manual',
      signal: AbortSignal.timeout(WAIT_MS),
    })
    const answer = await response.text()
    if (!response.ok) return `it answered ${response.status}`
    // Feishu reports a refusal in the body of a 200.
    const code = 'msg_type' in body ? /"code"\s*:\s*([1-9]\d*)/.exec(answer)?.[1] : undefined
    return code && `it answered with the code ${code}`
  } catch {
    return URL.canParse(url) ? 'it did not answer' : 'it is not a URL'
  }
}
