import type { StepView } from '../../protocol.js'

export const NODE = { width: 172, height: 50 }
const GAP = { x: 40, y: 14 }

export interface Placed {
  step: StepView
  x: number
  y: number
}

export interface Layout {
  nodes: Placed[]
  /** SVG paths. */
  edges: string[]
  width: number
  height: number
}

/** Each step goes one column after the last that it needs. Steps come after those they need. */
export function layOutSteps(steps: StepView[]): Layout {
  const placed = new Map<string, Placed & { ancestors: Set<string> }>()
  const nextY = new Map<number, number>()
  const edges: string[] = []
  for (const step of steps) {
    const needs = step.needs.flatMap((name) => placed.get(name) ?? [])
    const indirect = new Set(needs.flatMap(({ ancestors }) => [...ancestors]))
    const x = Math.max(0, ...needs.map((need) => need.x + NODE.width + GAP.x))
    const y = nextY.get(x) ?? 0
    nextY.set(x, y + NODE.height + GAP.y)
    const node = { step, x, y, ancestors: new Set([...indirect, ...step.needs]) }
    placed.set(nameOf(step), node)
    // A need that another need implies gets no edge, which would only clutter the graph.
    for (const need of needs) if (!indirect.has(nameOf(need.step))) edges.push(edge(need, node))
  }
  return {
    nodes: [...placed.values()],
    edges,
    width: Math.max(0, ...nextY.keys()) + NODE.width,
    height: Math.max(0, ...nextY.values()) - GAP.y / 2 + 1,
  }
}

export function nameOf({ path }: StepView): string {
  return path.at(-1) ?? ''
}

function edge(from: Placed, to: Placed): string {
  const start = { x: from.x + NODE.width, y: from.y + NODE.height / 2 }
  const endY = to.y + NODE.height / 2
  const bend = (x: number, fromY: number, toY: number): string =>
    `C${x + GAP.x / 2} ${fromY} ${x + GAP.x / 2} ${toY} ${x + GAP.x} ${toY}`
  if (to.x - start.x === GAP.x) return `M${start.x} ${start.y}${bend(start.x, start.y, endY)}`
  // A long edge crosses other columns between two rows, so that it does not seem to join a step
  // there.
  const lane = from.y + NODE.height + GAP.y / 2
  const lastGap = to.x - GAP.x
  return `M${start.x} ${start.y}${bend(start.x, start.y, lane)}H${lastGap}${bend(lastGap, lane, endY)}`
}
