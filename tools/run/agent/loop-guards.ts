import { setImmediate as nextTurn } from 'node:timers/promises'
import { hashOf } from '../../base/hash.js'
import { lazily } from '../../base/lazily.js'
import { Failure } from '../../define/failure.js'
import type { Result } from '../../define/result.js'
import { StoredConversation } from '../../policy/conversation.js'
import { workTreeFingerprint } from '../../policy/work-tree.js'
import { takeLock } from '../../state/lock.js'
import type { Question } from '../admission/questions.js'
import type { AdmittedCall, Call } from '../model/call.js'
import type { Host } from '../model/host.js'
import type { Identity } from '../model/identity.js'

const MOST_REPEATS = 2
const MOST_FAILURES = 5
const FAILURES = ['FAILED', 'BAD_OUTPUT', 'TIMEOUT', 'UNAVAILABLE']

export interface LoopGuard {
  /** For a person, if the call only repeats the last two. */
  questions: Question[]
  /** Runs it within the budget and the limit on parallel calls, and notes how it went. */
  count(start: () => Promise<Result>): Promise<Result>
}

const UNGUARDED: LoopGuard = { questions: [], count: (start) => start() }

/** Throws for a call that the conversation may not make. */
export async function guardLoops(
  { root, config, action, inputs }: AdmittedCall,
  { caller, sessionId, signal }: Call,
  host: Host,
  { runId, depth }: Identity,
): Promise<LoopGuard> {
  // An ops that a script starts is not counted, since the call of that script was.
  if (caller !== 'agent' || !sessionId || depth > 0) return UNGUARDED
  const conversation = host.conversation ?? new StoredConversation(root, sessionId)
  const { maxCalls = Infinity, maxParallel } = config.agent ?? {}
  if (conversation.calls >= maxCalls) throw budgetSpent(maxCalls)

  // It is slow to take, so only a call that repeats another, or fails, gets one.
  const fingerprint = lazily(() => workTreeFingerprint(root))
  const tree = async (): Promise<string> => (await fingerprint()).tree
  const failures = conversation.failures.get(action.id)
  if (failures && failures.count >= MOST_FAILURES && failures.tree === (await tree())) {
    throw new Failure(
      'LOOP_GUARD',
      `${action.id} has failed ${failures.count} times in a row, and is paused until a file changes. ` +
        'Read its last error and mend the cause, or tell the person what blocks you.',
    )
  }

  const call = hashOf(JSON.stringify([action.id, inputs]))
  const { last, length = 0 } = conversation.streak ?? {}
  const repeats =
    !action.poll && length >= MOST_REPEATS && last?.call === call && last.tree === (await tree())
  const facts = `${action.id} was just called twice with these inputs and gave the same result, and no file has changed.`
  const unanswered = new Failure(
    'LOOP_GUARD',
    `${facts} Use the result that you have, change something first, or ask the person.`,
  )

  return {
    questions: repeats
      ? [{ actionId: action.id, key: 'loop guard', text: `${facts} Run it again?`, unanswered }]
      : [],
    async count(start) {
      if (conversation.start(runId) > maxCalls) throw budgetSpent(maxCalls)
      const lockName = `agent_${hashOf(sessionId).slice(0, 16)}`
      const release =
        maxParallel && (await takeLock(root, lockName, { holders: maxParallel, signal }))
      try {
        const startedAt = Date.now()
        const isRepeat = failures !== undefined || (!action.poll && last?.call === call)
        const [result] = await Promise.all([start(), isRepeat && nextTurn().then(fingerprint)])
        const outcome = hashOf(JSON.stringify([result.data, result.logs, result.error?.code]))
        const failed = FAILURES.includes(result.error?.code ?? '')
        conversation.end({
          actionId: action.id,
          call,
          outcome,
          ...((isRepeat || failed) && (await fingerprint())),
          startedAt,
          failed,
          excused: repeats,
        })
        return result
      } finally {
        if (release) release()
      }
    },
  }
}

function budgetSpent(maxCalls: number): Failure {
  return new Failure(
    'LOOP_GUARD',
    `This conversation has used its budget of ${maxCalls} calls (agent.maxCalls). ` +
      'Stop calling tools, and tell the person what is done and what is left.',
  )
}
