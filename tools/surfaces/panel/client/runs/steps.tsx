import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { RunView, StepView } from '../../protocol.js'
import { formatDuration, pathOf } from '../base/format.js'
import { useWidth } from '../base/hooks.js'
import { StatusIcon } from '../parts/icons.js'
import { Part } from '../parts/part.js'
import { statusOfStep } from '../state/run-status.js'
import { useCutOff } from '../state/store.js'
import { layOutSteps, nameOf, NODE } from './graph-layout.js'
import { StepDetails } from './step-details.js'

/** One group for the workflow, and one more for each step that has a matrix or steps of its own. */
export function Steps({ run }: { run: RunView }): VNode {
  const byParent = new Map<string, StepView[]>()
  for (const step of run.steps) {
    const parent = pathOf(step.path.slice(0, -1))
    if (!byParent.has(parent)) byParent.set(parent, [])
    byParent.get(parent)?.push(step)
  }
  return (
    <>
      {[...byParent].map(([parent, steps]) => (
        <Group
          key={parent}
          title={parent ? `Steps of ${parent}` : 'Steps'}
          run={run}
          steps={steps}
        />
      ))}
    </>
  )
}

/** A graph where it fits. Otherwise a list, so that no step is out of sight. */
function Group({ title, run, steps }: { title: string; run: RunView; steps: StepView[] }): VNode {
  const isCutOff = useCutOff()
  const [box, room] = useWidth<HTMLDivElement>()
  const [opened, setOpened] = useState<string>()
  const [wantsGraph, setWantsGraph] = useState(false)
  const { nodes, edges, width, height } = layOutSteps(steps)
  const isTooWide = edges.length > 0 && width > room
  const isGraph = edges.length > 0 && (!isTooWide || wantsGraph)
  const open = steps.find((step) => nameOf(step) === opened)
  const toggle = isTooWide && (
    <button type="button" class="link" onClick={() => setWantsGraph(!wantsGraph)}>
      {wantsGraph ? 'Show as a list' : 'Show the graph, which is wider than the page'}
    </button>
  )
  return (
    <Part title={title} aside={toggle}>
      <div class={isGraph ? 'graph' : 'step-list'} ref={box}>
        {isGraph && (
          <svg width={width} height={height} aria-hidden="true">
            {edges.map((path) => (
              <path d={path} />
            ))}
          </svg>
        )}
        <ol>
          {nodes.map(({ step, x, y }) => (
            <li key={nameOf(step)} style={isGraph ? inPixels({ left: x, top: y, ...NODE }) : {}}>
              <Step
                step={step}
                status={statusOfStep(run, step, isCutOff)}
                isOpen={step === open}
                onClick={() => setOpened(step === open ? undefined : nameOf(step))}
              />
            </li>
          ))}
        </ol>
      </div>
      {open && <StepDetails key={opened} run={run} step={open} />}
    </Part>
  )
}

function Step(props: { step: StepView; status: string; isOpen: boolean; onClick(): void }): VNode {
  const { step, status, isOpen } = props
  const { durationMs, note, needs, uses } = step
  const detail = note ?? (durationMs === undefined ? undefined : formatDuration(durationMs))
  const summary = detail ? `${status} · ${detail}` : status
  return (
    <button
      type="button"
      class={`step step-${status.replaceAll(' ', '-')}`}
      title={`${nameOf(step)} uses ${uses}: ${summary}`}
      aria-expanded={isOpen}
      onClick={() => props.onClick()}
    >
      <StatusIcon status={status} />
      <span class="step-text">
        <span class="step-name">{nameOf(step)}</span>
        <span class="hint">{summary}</span>
        {needs.length > 0 && <span class="hint after">after {needs.join(', ')}</span>}
      </span>
    </button>
  )
}

function inPixels(box: Record<string, number>): Record<string, string> {
  return Object.fromEntries(Object.entries(box).map(([side, length]) => [side, `${length}px`]))
}
