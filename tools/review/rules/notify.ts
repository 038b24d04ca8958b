import { listOf, recordOf } from '../../base/json.js'
import { gained, widened, type Rule, type Test } from './rule.js'

const OUTCOMES = ['success', 'failure']
const EVERY_ACTION = '*'

/** One kind of post that a target gets. */
interface Feed {
  urlSecret: unknown
  occasion: unknown
  action: unknown
  details: boolean
}

function feedsOf(notify: unknown): Feed[] {
  return listOf(notify)
    .map(recordOf)
    .flatMap(({ urlSecret, on = 'always', actions = EVERY_ACTION, details }) =>
      listOf(on)
        .flatMap((when) => (when === 'always' ? OUTCOMES : [when]))
        .flatMap((occasion) =>
          listOf(actions).map((action) => ({ urlSecret, occasion, action, details: !!details })),
        ),
    )
}

/** Whether a target gets posts of this sort that it did not get before. */
function getsMore(isOfSort: (feed: Feed) => boolean): Test {
  return (before, after) => {
    const earlier = feedsOf(before).filter(isOfSort)
    const isOld = ({ urlSecret, occasion, action }: Feed): boolean =>
      earlier.some(
        (old) =>
          old.urlSecret === urlSecret &&
          old.occasion === occasion &&
          [action, EVERY_ACTION].includes(old.action),
      )
    return !feedsOf(after).filter(isOfSort).every(isOld)
  }
}

const targetsOf = (notify: unknown): unknown[] => feedsOf(notify).map(({ urlSecret }) => urlSecret)
const newTarget: Test = (before, after) => gained(targetsOf(before), targetsOf(after))

export const NOTIFY_RULES: readonly Rule[] = [
  widened(newTarget, 'outcomes go to a new target'),
  widened(
    getsMore(({ details }) => details),
    'users and inputs go to a target',
  ),
  widened(
    getsMore(({ occasion }) => !OUTCOMES.includes(String(occasion))),
    'calls that did not run go to a target',
  ),
]
