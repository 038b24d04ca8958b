import { setImmediate as nextTurn } from 'node:timers/promises'
import { hashOf } from '../../base/hash.js'
import { Failure } from '../../define/failure.js'
import type { InputValues } from '../../define/inputs.js'
import type { Result } from '../../define/result.js'
import type { Conversation } from '../../policy/conversation.js'
import { workTreeFingerprint } from '../../policy/work-tree.js'
import { takeLock } from '../../state/lock.js'
import type { Question } from '../admission/questions.js'
import type { Run, Trace } from '../model/run.js'

const MOST_REPEATS = 2
const MOST_FAILURES = 5
const FAILURES = ['FAILED', 'BAD_OUTPUT', 'TIMEOUT', 'UNAVAILABLE']

export interface LoopGuard {
  /** For a person, if the call only repeats the last two. */
  questions: Question[]
  /** Runs it within the budget and the limit on parallel calls, and notes how it went. */
  around(perform: () => Promise<Result>): Promise<Result>
}

/** Throws for a call that the conversation may not make. */
export async function guardLoops(
  conversation: Conversation,
  trace: Trace,
  run: Run,
  inputs: InputValues,
): Promise<LoopGuard> {
  const { action, config, store } = trace
  const { maxCalls = Infinity, maxParallel } = config.agent ?? {}
  if (conversation.calls >= maxCalls) throw budgetSpent(maxCalls)

  // Only a suspect call waits for it. For any other it is taken beside the run.
  let fingerprint: Promise<string> | undefined
  const tree = (): Promise<string> => (fingerprint ??= workTreeFingerprint(store.root))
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
    async around(perform) {
      if (conversation.start(run.runId) > maxCalls) throw budgetSpent(maxCalls)
      const lockName = `agent_${hashOf(run.sessionId ?? '').slice(0, 16)}`
      const release =
        maxParallel &&
        (await takeLock(store.root, lockName, { holders: maxParallel, signal: run.signal }))
      try {
        const [result, before] = await Promise.all([perform(), nextTurn().then(tree)])
        const outcome = hashOf(JSON.stringify([result.data, result.logs, result.error?.code]))
        const failed = FAILURES.includes(result.error?.code ?? '')
        conversation.end({
          actionId: action.id,
          call,
          outcome,
          tree: before,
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
