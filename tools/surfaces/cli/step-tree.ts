import { stripVTControlCharacters } from 'node:util'
import type { RunEvent, StepEvent } from '../../api/events.js'
import { uptimeMs } from '../../base/clock.js'
import { duration, oneLine, paint, type Style } from './output.js'

const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏'
export const FRAME_MS = 80

const LOOKS: Record<StepEvent['status'], [mark: string, style: Style]> = {
  waiting: ['○', 'dim'],
  running: ['', 'cyan'],
  succeeded: ['✔', 'green'],
  failed: ['✖', 'red'],
  skipped: ['–', 'dim'],
  cancelled: ['■', 'yellow'],
}

export interface StepState extends StepEvent {
  name: string
  /** With the steps around it. */
  title: string
  startedAt?: number
  /** The last thing that it printed or reported. */
  latest: string
  children: Map<string, StepState>
}

/** The steps of a workflow as its events have described them, and their picture. */
export class StepTree {
  private readonly top = new Map<string, StepState>()

  update(event: RunEvent): StepState | undefined {
    const path = event.path ?? []
    const name = path.at(-1) ?? ''
    const siblings = path
      .slice(0, -1)
      .reduce<Map<string, StepState> | undefined>(
        (level, key) => level?.get(key)?.children,
        this.top,
      )
    const known = siblings?.get(name)
    if (event.type === 'step') {
      const startedAt = event.status === 'running' ? uptimeMs() : undefined
      const children = known?.children ?? new Map<string, StepState>()
      siblings?.set(name, {
        ...event,
        name,
        title: path.join(' > '),
        startedAt,
        latest: '',
        children,
      })
    } else if (known?.status === 'failed') {
      // What follows is from the services that it needed, as they stop.
      return known
    } else if (known && (event.type === 'output' || event.type === 'progress')) {
      const text =
        event.type === 'output'
          ? event.chunk.subarray(-1000).toString()
          : (event.progress.message ?? '')
      known.latest =
        stripVTControlCharacters(text)
          .trim()
          .split(/[\r\n]/)
          .at(-1) || known.latest
    }
    return siblings?.get(name)
  }

  /** Each step that is not itself a workflow. */
  leaves(level = this.top): StepState[] {
    return [...level.values()].flatMap((step) =>
      step.children.size > 0 ? this.leaves(step.children) : step,
    )
  }

  /** With too little room, the steps that are running or have failed keep theirs. */
  lines(room = Infinity): string[] {
    const rows = this.rows(this.top, '')
    const width = Math.max(...rows.map(({ branch, step }) => branch.length + step.name.length))
    const rank = ({ step }: Row): number =>
      ['running', 'failed', 'waiting'].indexOf(step.status) >>> 0
    const shown = new Set(
      rows.length > room ? rows.toSorted((a, b) => rank(a) - rank(b)).slice(0, room - 1) : rows,
    )
    const lines = rows.filter((row) => shown.has(row)).map((row) => draw(row, width))
    return shown.size < rows.length
      ? [...lines, dim(`… and ${rows.length - shown.size} more`)]
      : lines
  }

  summary(): string {
    const statuses = this.leaves().map(({ status }) => status)
    return (['succeeded', 'failed', 'skipped', 'cancelled'] as const)
      .filter((status) => statuses.includes(status))
      .map((status) =>
        paint(
          LOOKS[status][1],
          `${statuses.filter((each) => each === status).length} ${status}`,
          process.stderr,
        ),
      )
      .join(', ')
  }

  private rows(level: Map<string, StepState>, indent: string): Row[] {
    return [...level.values()].flatMap((step, index) => {
      const isLast = index === level.size - 1
      return [
        { step, branch: indent + (isLast ? '└─ ' : '├─ ') },
        ...this.rows(step.children, indent + (isLast ? '   ' : '│  ')),
      ]
    })
  }
}

interface Row {
  step: StepState
  branch: string
}

function draw({ step, branch }: Row, width: number): string {
  const { status, name, startedAt, durationMs, needs } = step
  const [mark, style] = LOOKS[status]
  const spinner = SPINNER[Math.floor(uptimeMs() / FRAME_MS) % SPINNER.length] ?? ''
  const ms = startedAt === undefined ? durationMs : uptimeMs() - startedAt
  const detail =
    status === 'waiting' && needs.length > 0
      ? `after ${needs.join(', ')}`
      : (step.note ?? step.latest)
  const label = name.padEnd(width - branch.length)
  const time = (ms === undefined ? '' : duration(ms)).padStart(8)
  return [
    dim(branch) + paint(style, mark || spinner, process.stderr),
    style === 'dim' ? dim(label) : label,
    dim(`${time}  ${oneLine(detail)}`.trimEnd()),
  ].join(' ')
}

function dim(text: string): string {
  return paint('dim', text, process.stderr)
}
