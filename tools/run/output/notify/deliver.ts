// Sends a post, after those that the same webhook did not take earlier.
import { uptimeMs } from '../../../base/clock.js'
import { messageOf } from '../../../base/errors.js'
import { fetchThroughProxy, whyNotSent } from '../../../base/proxy.js'
import type { Notification } from '../../../define/config.js'
import { takeLock } from '../../../state/lock.js'
import {
  hasKeptPosts,
  keepPost,
  keptPosts,
  MOST_KEPT_POSTS,
  type KeptPost,
  type Post,
} from '../../../state/outbox.js'
import type { Audience } from './audience.js'
import { BODIES } from './bodies.js'
import { postOf, type Notice } from './post.js'

const WAIT_MS = 5000
/** No kept post starts after this, so that the new one has its turn. */
const CATCH_UP_MS = 2500
const LOCK_WAIT_MS = 300
/** After this many, a webhook that took the new post is asked for no more of the kept ones. */
const MOST_FAULTS = 3

/** Gives what went wrong, in words that never hold the URL. */
type Send = (post: Post, isLate: boolean) => Promise<string | undefined>

export async function deliver(
  audience: Audience,
  target: Notification,
  notice: Notice,
): Promise<void> {
  const { root, urls, emit } = audience
  const post = postOf(root, target, notice)
  const { urlSecret } = target
  const url = urls[urlSecret]
  const fault = url
    ? await sendWithKept(audience, urlSecret, url, post).catch(messageOf)
    : 'it is not set'
  if (!fault) return
  const lines = [`warning: could not notify ${urlSecret}: ${fault}.`]
  // A chat that someone never set up should not get all of their past runs once they do.
  if (url || post.details) lines.push(keep(root, urlSecret, post))
  const chunk = Buffer.from(lines.map((line) => `ops: ${line}\n`).join(''))
  await emit?.({ type: 'output', stream: 'stderr', chunk })
}

function keep(root: string, urlSecret: string, post: Post): string {
  try {
    const dropped = keepPost(root, urlSecret, post)
    const room = ` Only ${MOST_KEPT_POSTS} are kept, so the oldest is dropped.`
    return `The post is kept, and goes with the next one to ${urlSecret}.${dropped ? room : ''}`
  } catch (error) {
    return `The post cannot be kept either: ${messageOf(error)}`
  }
}

async function sendWithKept(
  { root, targets, environment }: Audience,
  urlSecret: string,
  url: string,
  post: Post,
): Promise<string | undefined> {
  const send = senderTo(url, fetchThroughProxy(environment))
  const catchUpEnd = uptimeMs() + CATCH_UP_MS
  // The config may have stopped asking for details since a post was kept.
  const allowsDetails = targets.some((each) => each.urlSecret === urlSecret && each.details)
  const { kept, release } = await claimKept(root, urlSecret)
  const catchUp = async (mostFaults: number): Promise<void> => {
    for (let faults = 0; faults < mostFaults && uptimeMs() < catchUpEnd;) {
      const next = kept.shift()
      if (!next) return
      const details = allowsDetails ? next.post.details : undefined
      if (await send({ ...next.post, details }, true)) faults++
      else next.remove()
    }
  }
  try {
    await catchUp(1)
    const fault = await send(post, false)
    // One post that the webhook will never take must not hold up those behind it.
    if (!fault) await catchUp(MOST_FAULTS)
    return fault
  } finally {
    release()
  }
}

/** Gives none while another call is sending them, or where the state cannot be used. */
async function claimKept(
  root: string,
  urlSecret: string,
): Promise<{ kept: KeptPost[]; release: () => void }> {
  let release = (): void => {}
  try {
    if (!hasKeptPosts(root, urlSecret)) return { kept: [], release }
    const signal = AbortSignal.timeout(LOCK_WAIT_MS)
    release = await takeLock(root, `outbox_${urlSecret}`, { signal })
    return { kept: keptPosts(root, urlSecret), release }
  } catch {
    return { kept: [], release }
  }
}

function senderTo(url: string, post: typeof fetch): Send {
  const signal = AbortSignal.timeout(WAIT_MS)
  return async (said, isLate) => {
    try {
      const response = await post(url, {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body: JSON.stringify(BODIES[said.format](said, isLate)),
        redirect: 'manual',
        signal,
      })
      const answer = await response.text()
      if (!response.ok) return `it answered ${response.status}`
      // Feishu reports a refusal in the body of a 200.
      const code = said.format === 'feishu' && /"code"\s*:\s*([1-9]\d*)/.exec(answer)?.[1]
      return code ? `it answered with the code ${code}` : undefined
    } catch (error) {
      return whyNotSent(error) ?? (URL.canParse(url) ? 'it did not answer' : 'it is not a URL')
    }
  }
}
