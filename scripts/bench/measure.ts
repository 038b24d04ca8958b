import { spawnSync } from 'node:child_process'

/** One side of a comparison. It returns its own time in milliseconds. */
export type Contender = () => number | Promise<number>

export interface Row {
  work: string
  measured: string
  against: string
  /** Lower is better. */
  value: number
  /** Left out for a row that is only there to be seen. */
  target?: number
  unit: 'x' | 'MB' | 'ms'
}

export type Suite = () => AsyncGenerator<Row>

// The certificates add tens of milliseconds to every start of Node, and `npm run` leaves
// variables behind that would steer the npm that we time.
export const benchEnv = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(NODE_EXTRA_CA_CERTS|npm_.*)$/.test(name)),
)

export interface CommandOptions {
  /** Runs before each timing, and is not timed. */
  prepare?: () => void
  env?: Record<string, string>
}

// bash holds the clock, since the fork of this large process would add to every time.
const TIMED = 'TIMEFORMAT=%3R; { time "$@" 2>&4 3>&- 4>&-; } 4>&2 2>&3'

/** Times a whole process. One that fails stops the benchmark. */
export function command(cwd: string, argv: string[], options: CommandOptions = {}): () => number {
  return () => {
    options.prepare?.()
    const { status, stderr, output } = spawnSync('bash', ['--norc', '-c', TIMED, 'bash', ...argv], {
      cwd,
      env: { ...benchEnv, ...options.env },
      stdio: ['ignore', 'ignore', 'pipe', 'pipe'],
      maxBuffer: Infinity,
    })
    if (status !== 0) throw new Error(`${argv.join(' ')} failed: ${String(stderr)}`)
    return Number(String(output[3]).replace(/\D/g, ''))
  }
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? NaN
}

export interface Comparison {
  work: string
  ours: Contender
  /** A name for the baseline, and the baseline. */
  against: [string, Contender]
  target?: number
  rounds?: number
}

/** The two take turns after one warm-up each, so that both meet the same state of the machine. */
export async function compare({
  work,
  ours,
  against: [name, theirs],
  target,
  rounds = 15,
}: Comparison): Promise<Row> {
  const times = { ours: [] as number[], theirs: [] as number[] }
  for (let round = 0; round <= rounds; round++) {
    times.ours.push(await ours())
    times.theirs.push(await theirs())
  }
  const [ourTime, theirTime] = [median(times.ours.slice(1)), median(times.theirs.slice(1))]
  return {
    work,
    measured: `${ourTime.toFixed(0)} ms`,
    against: `${name}: ${theirTime.toFixed(0)} ms`,
    value: ourTime / theirTime,
    target,
    unit: 'x',
  }
}
