// Sees to it that no failure of a zx command is lost: not that of a command that nothing awaits, nor
// that of an earlier part of a `.pipe`. It changes zx itself, whose version package.json pins.
import type { ChildProcess } from 'node:child_process'
import { EventEmitter } from 'node:events'
import { setImmediate, setTimeout } from 'node:timers/promises'
import type * as Zx from 'zx/core'
import { REPORTS_BROKEN_PIPE, SIGPIPE_STATUS } from '../bash/pipe-watch.js'
import type { OutputStore } from './output-store.js'
import { QuestionGate } from './question-gate.js'

/** How long a command that is still running when `run` returns has to show that it fails at once. */
const GRACE_MS = 150
// Saved on import, before a test can replace them with fake timers.
const [nextTurn, sleep] = [setImmediate, setTimeout]

type Output = Zx.ProcessOutput
type Method = (...args: unknown[]) => unknown

export interface Command extends Record<
  'then' | '_pipe' | 'timeout' | 'unpipe' | 'break' | 'kill' | 'run',
  Method
> {
  _snapshot: { commands?: Commands; detached?: boolean }
  child?: ChildProcess
  output: Output | null
  stage: Zx.ProcessPromise['stage']
  sync: boolean
  cmd: unknown
  finalize(output: Output, legacy?: boolean): void
  [Symbol.asyncIterator]: Method
}

interface Ties {
  sources: Set<Command>
  /** Commands and streams. */
  readers: Set<unknown>
  isAwaited?: boolean
  hasEnded?: boolean
  wasKilled?: boolean
  lostItsReader?: boolean
}

const ties = new WeakMap<Command, Ties>()
const causes = new WeakMap<object, Zx.ProcessOutput>()

function tiesOf(command: Command): Ties {
  if (!ties.has(command)) ties.set(command, { sources: new Set(), readers: new Set() })
  return ties.get(command)!
}

/** The commands of one run. zx hands it to each of them, as the option `commands`. */
export class Commands {
  readonly running = new Set<Command>()
  readonly gate = new QuestionGate()
  private readonly events = new EventEmitter()
  /** Rejects with the first failure that nothing awaited. */
  readonly lostFailure = new Promise<never>((_, reject) => this.events.once('lost', reject))

  reportLost(output: Output): void {
    this.events.emit('lost', output)
  }

  /** Call it when `run` has returned. Gives the commands that live on, and lack an `await`. */
  async leftRunning(): Promise<Command[]> {
    const isLeft = (command: Command): boolean =>
      !tiesOf(command).wasKilled && !command._snapshot.detached
    // Whoever stops a command and returns does not mean that as a failure.
    for (const command of this.running) tiesOf(command).isAwaited ||= tiesOf(command).wasKilled
    const left = (): Command[] => [...this.running].filter(isLeft)
    if (left().length > 0) await Promise.race([Promise.all(left().map(settled)), sleep(GRACE_MS)])
    await nextTurn()
    return left()
  }
}

/** The result of the part of a pipe whose failure this result passes on, or else itself. */
export function firstFailure(output: Zx.ProcessOutput): Zx.ProcessOutput {
  const cause = causes.get(output)
  return cause ? firstFailure(cause) : output
}

/** Call it once. */
export function keepFailures({ ProcessPromise }: typeof Zx): void {
  const prototype = ProcessPromise.prototype as unknown as Command
  const original = Object.fromEntries(
    ['then', '_pipe', 'timeout', 'unpipe', 'break', 'kill', 'run', 'finalize'].map((name) => [
      name,
      Reflect.get(prototype, name),
    ]),
  ) as Record<Extract<keyof Command, string>, Method>
  const iterate = prototype[Symbol.asyncIterator]
  // zx attaches handlers of its own, which do not mean that the script awaits the command.
  const asZx = (command: Command, work: () => unknown): unknown => {
    const { isAwaited } = tiesOf(command)
    try {
      return work()
    } finally {
      tiesOf(command).isAwaited = isAwaited
    }
  }
  const join = (source: Command, reader: unknown): void => {
    if (!(reader instanceof ProcessPromise)) return
    tiesOf(source).readers.add(reader)
    tiesOf(reader as unknown as Command).sources.add(source)
  }

  prototype.then = function (...args): unknown {
    tiesOf(this).isAwaited = true
    return original.then.apply(this, args)
  }
  prototype[Symbol.asyncIterator] = function (): unknown {
    tiesOf(this).isAwaited = true
    return iterate.call(this)
  }
  prototype.run = function (): unknown {
    if (!this.output && !this.sync) this._snapshot.commands?.running.add(this)
    return original.run.call(this)
  }
  prototype.timeout = function (...args): unknown {
    return asZx(this, () => original.timeout.apply(this, args))
  }
  prototype.kill = function (...args): unknown {
    tiesOf(this).wasKilled = true
    return tiesOf(this).hasEnded && !this.output
      ? Promise.resolve()
      : original.kill.apply(this, args)
  }
  prototype._pipe = function (stream, reader, ...args): unknown {
    join(this, reader)
    return asZx(this, () => original._pipe.call(this, stream, reader, ...args))
  }
  prototype.unpipe = function (reader): unknown {
    if (tiesOf(this).readers.delete(reader)) tiesOf(reader as Command).sources.delete(this)
    return original.unpipe.call(this, reader)
  }
  prototype.break = function (...args): unknown {
    const { hasEnded, sources } = tiesOf(this)
    const isDue = !hasEnded && this.child && [...sources].some(hasFailed)
    return isDue ? original.break.apply(this, args) : undefined
  }
  prototype.finalize = function (output, legacy): void {
    if (legacy ?? this.sync) return void original.finalize.call(this, output, legacy)
    void endAsPartOfPipe(this, output, () => original.finalize.call(this, output))
  }

  // zx's promise for a pipe into a stream or a file says nothing of the command that feeds it.
  const statics = ProcessPromise as unknown as {
    promisifyStream(stream: object, from: Command): Record<'then' | 'pipe', Method>
  }
  const promisify = statics.promisifyStream.bind(statics)
  statics.promisifyStream = (stream, source) => {
    tiesOf(source).readers.add(stream)
    const piped = promisify(stream, source)
    const then = (...handlers: [Method, Method]): unknown => {
      const written = new Promise((resolve, reject) => {
        ;(piped.then(resolve, (error: unknown) => error) as Promise<unknown>).catch(reject)
      })
      return Promise.all([written, source as unknown as Promise<Output>])
        .then(([result]) => result)
        .then(...handlers)
    }
    const pipe: Method = (reader, ...args) => {
      join(source, reader)
      return piped.pipe(reader, ...args)
    }
    return new Proxy(piped, {
      get: (target, key): unknown =>
        key === 'then' ? then : key === 'pipe' ? pipe : Reflect.get(target, key),
    })
  }
}

/** As in a shell, a pipe ends when all of its parts have, and fails if one of them does. */
async function endAsPartOfPipe(
  command: Command,
  output: Output,
  settle: () => void,
): Promise<void> {
  const own = tiesOf(command)
  own.hasEnded = true
  if (own.lostItsReader && endedByBrokenPipe(output)) setExit(output, 0, null)
  const sources = [...own.sources]
  for (const source of sources) closeIfUnread(source)
  if (output.ok && sources.length > 0) await Promise.all(sources.map(settled))
  const cause = sources.find(hasFailed)?.output
  if (cause) {
    setExit(output, cause.exitCode, cause.signal)
    causes.set(output, cause)
  }

  void settled(command)
  settle()
  const { commands } = command._snapshot
  commands?.running.delete(command)
  if (!hasFailed(command)) return
  await nextTurn()
  const isPassedOn = [...own.readers].some((reader) => ties.has(reader as Command))
  if (!own.isAwaited && !isPassedOn) commands?.reportLost(output)
}

function closeIfUnread(source: Command): void {
  const own = tiesOf(source)
  const isRead = [...own.readers].some((reader) => !ties.get(reader as Command)?.hasEnded)
  if (own.hasEnded || own.isAwaited || isRead) return
  own.lostItsReader = true
  source.child?.stdout?.destroy()
}

function endedByBrokenPipe(output: Output): boolean {
  if (output.signal === 'SIGPIPE' || output.exitCode === SIGPIPE_STATUS) return true
  return REPORTS_BROKEN_PIPE.test(fieldsOf(output).store.stderr.capture.printed().text)
}

export function setExit(output: Output, code: number | null, signal: string | null): void {
  Object.assign(fieldsOf(output), { code, signal })
}

function fieldsOf(output: Output): { store: { stderr: OutputStore } } {
  return Reflect.get(output, '_dto') as { store: { stderr: OutputStore } }
}

function hasFailed({ stage }: Command): boolean {
  return stage === 'rejected'
}

/** Waits without counting as the script's `await`. */
function settled(command: Command): Promise<unknown> {
  return new Promise((resolve) => void Promise.prototype.then.call(command, resolve, resolve))
}
