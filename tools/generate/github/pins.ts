// The actions that a workflow uses, each pinned by commit, and which of a team's bumps survive.
import coerce from 'semver/functions/coerce.js'
import {
  isMap,
  isScalar,
  isSeq,
  parseDocument,
  type Document,
  type Scalar,
  type YAMLMap,
} from 'yaml'

export const CHECKOUT = 'actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1'
export const SETUP_NODE = 'actions/setup-node@820762786026740c76f36085b0efc47a31fe5020'
export const UPLOAD_ARTIFACT = 'actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f'

const VERSIONS = new Map([
  [CHECKOUT, 'v7.0.1'],
  [SETUP_NODE, 'v7.0.0'],
  [UPLOAD_ARTIFACT, 'v7.0.0'],
])

const PINNED = /^([^@\s]+)@([\da-f]{40})$/
const VERSION = /^v?\d+(\.\d+){0,2}(?=$|\s)/
const SCRIPT_NOTE = /^ *The script pins ([\da-f]{12})\./m

export interface Pin {
  /** As in `actions/checkout`. */
  action: string
  commit: string
  /** What follows `#` on its line, which by custom is its version. */
  comment?: string
  /** For a step of `github.setup`: the start of the commit that the script names. */
  inScript?: string
}

interface PinnedStep extends Pin {
  step: YAMLMap
  uses: Scalar
}

/** Gives each pin what a later `ops gen` needs, to tell a bump from a pin that is out of date. */
export function annotatePins(workflow: Document): void {
  for (const { step, uses, commit } of pinnedSteps(workflow)) {
    const version = VERSIONS.get(String(uses.value))
    if (version) uses.comment = ` ${version}`
    else {
      step.commentBefore = ` The script pins ${commit.slice(0, 12)}. A bump here holds until that changes.`
    }
  }
}

/** Takes over the pins that the team has bumped in the existing file. */
export function keepNewerPins(workflow: Document, existing: string): void {
  const theirs = pinsIn(existing)
  for (const ours of pinnedSteps(workflow)) {
    // Each is used once, for a job that has one action in two steps.
    const index = theirs.findIndex(
      (pin) => pin.action === ours.action && pin.inScript === ours.inScript,
    )
    const [pin] = index === -1 ? [] : theirs.splice(index, 1)
    if (!pin || !(ours.inScript || isNewer(pin, ours))) continue
    ours.uses.value = `${pin.action}@${pin.commit}`
    ours.uses.comment = pin.comment && ` ${pin.comment}`
  }
}

/** In the order of the steps. A file that does not parse has none. */
export function pinsIn(text: string): Pin[] {
  const workflow = parseDocument(text)
  return workflow.errors.length > 0 ? [] : pinnedSteps(workflow)
}

/** Commits have no order without GitHub, so this goes by the versions in the comments. */
function isNewer(pin: Pin, than: Pin): boolean {
  const [theirs, ours] = [pin, than].map(({ comment = '' }) => coerce(VERSION.exec(comment)?.[0]))
  return pin.commit !== than.commit && !!theirs && !!ours && theirs.compare(ours) > 0
}

function pinnedSteps(workflow: Document): PinnedStep[] {
  const jobs = workflow.get('jobs')
  const lists = isMap(jobs) ? jobs.items.map(({ value }) => isMap(value) && value.get('steps')) : []
  const steps = lists.flatMap((list) => (isSeq(list) ? list.items.filter(isMap) : []))
  return steps.flatMap((step) => {
    const uses: unknown = step.get('uses', true)
    if (!isScalar(uses)) return []
    const [, action, commit] = PINNED.exec(String(uses.value)) ?? []
    if (!action || !commit) return []
    const comment = uses.comment?.split('\n')[0]?.trim()
    const inScript = SCRIPT_NOTE.exec(step.commentBefore ?? '')?.[1]
    return { action, commit, comment, inScript, step, uses }
  })
}
