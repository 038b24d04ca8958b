// Makes zx safe and bounded. It changes zx itself, not a wrapper, so that the same holds for the
// `$` that a script imports and the one inside `.pipe`. package.json pins the version it knows.
import type { ChildProcess, SpawnOptions } from 'node:child_process'
import type * as Zx from 'zx/core'
import { Failure } from '../../define/failure.js'
import { PipeWatch, type FailedPart } from '../bash/pipe-watch.js'
import { STRICT_PREFIX } from '../bash/pipelines.js'
import { discard, drain } from '../drain.js'
import { BASH_IS_MISSING, findProgram } from '../find-program.js'
import { withWholeOutput } from '../node-options.js'
import { bindValues, markValue } from './bind-values.js'
import { loadZx } from './load-zx.js'
import { OutputStore } from './output-store.js'
import { spawnSyncWithPipes, spawnWithPipes, type CommandLine } from './real-streams.js'
import { inBatches, runningEach } from './staged-batches.js'
import { keepFailures, setExit, type Commands } from './zx-failures.js'

export const zx = loadZx()

type Stores = Record<'stdout' | 'stderr' | 'stdall', OutputStore>

/** What a zx result came from. */
export interface Origin {
  command: string
  /** Made where the script called `$`. Its stack is slow to write out, and seldom read. */
  call: Error
  stores: Stores
  /** Of a pipe in the command's own text. */
  failedParts?: FailedPart[]
}

interface ProcessInternals {
  _snapshot: { args: unknown[]; store: unknown; input?: unknown; cmd: unknown; commands?: Commands }
  _stdin: unknown
  _reject: (output: Zx.ProcessOutput) => void
  sync: boolean
  child?: ChildProcess
  output: Zx.ProcessOutput | null
  stage: Zx.ProcessPromise['stage']
  build(): void
  run(): unknown
  finalize(output: Zx.ProcessOutput, legacy?: boolean): void
  then(...handlers: unknown[]): unknown
}

const origins = new WeakMap<object, Origin>()
const watches = new WeakMap<ChildProcess, PipeWatch>()
let latestSyncWatch: PipeWatch | undefined
const running = new Set<ChildProcess>()
/** Whether there is a bash. Undefined until `$` is guarded. */
let canStart: boolean | undefined

export function originOf(output: Zx.ProcessOutput): Origin | undefined {
  return origins.get(output)
}

/** Call it when the job's folder and environment are in place. */
export function setUpShell(
  interactive: boolean,
  commands: Commands,
  staged: ReadonlySet<string>,
): void {
  const bash = findProgram('bash', process.env.PATH)
  zx.cd(process.cwd())
  Object.assign(zx.defaults, {
    shell: bash ?? 'bash',
    prefix: STRICT_PREFIX,
    verbose: true,
    stdio: interactive ? 'inherit' : 'pipe',
    quote: markValue,
    log: streamOutput,
    commands,
    spawn: (command: string, _: unknown, options: SpawnOptions) => {
      const { line, watch } = launch(bash ?? 'bash', command, options, staged)
      const child = track(spawnWithPipes(bash ?? 'bash', line))
      if (watch) watches.set(child, watch)
      return child
    },
    spawnSync: (command: string, _: unknown, options: SpawnOptions) => {
      const { line, watch } = launch(bash ?? 'bash', command, options, staged)
      latestSyncWatch = watch
      return spawnSyncWithPipes(bash ?? 'bash', line)
    },
  })
  guardCommands(bash !== undefined)
}

/** Commands that the script did not wait for live on, and need a reader for their output. */
export function releaseCommands(): void {
  for (const { stdout, stderr } of running) {
    for (const stream of [stdout, stderr]) if (stream) discard(stream)
  }
}

function launch(
  bash: string,
  command: string,
  options: SpawnOptions,
  staged: ReadonlySet<string>,
): { line: CommandLine; watch?: PipeWatch } {
  const shell = typeof options.shell === 'string' ? options.shell : 'bash'
  if (command.includes('\0') && !/(^|\/)(ba|z)sh$/.test(shell)) {
    throw new Error(`Values can be put into $ only under bash or zsh, not ${shell}`)
  }
  // Given a socket for stdin, bash takes itself for a remote shell and reads ~/.bashrc.
  const flags = shell.endsWith('bash') ? ['--norc'] : []
  const given = options.env ?? process.env
  const env = { ...given, NODE_OPTIONS: withWholeOutput(given.NODE_OPTIONS) }
  const direct = { ...options, env, shell: false }
  const batches = inBatches(command, staged)
  if (batches.length > 1) {
    const lines = batches.map((batch) => [shell, ...flags, ...bindValues(batch)])
    return { line: [bash, runningEach(lines), direct] }
  }
  const watch = shell.endsWith('bash') ? new PipeWatch(command) : undefined
  return { line: [shell, [...flags, ...bindValues(command, watch?.script)], direct], watch }
}

function track(child: ChildProcess): ChildProcess {
  running.add(child)
  child.stdin?.on('error', () => {}) // A command need not read all of its input.
  child.once('exit', () => {
    for (const stream of [child.stdout, child.stderr]) if (stream) void drain(stream)
  })
  return child.once('close', () => running.delete(child))
}

function streamOutput(entry: Zx.LogEntry): void {
  if (entry.verbose && (entry.kind === 'stdout' || entry.kind === 'stderr')) {
    process[entry.kind].write(entry.data)
  }
}

/** Changes every `$` of this process. */
export function guardCommands(hasBash: boolean): void {
  const isGuarded = canStart !== undefined
  canStart = hasBash
  if (isGuarded) return
  keepFailures(zx)
  const prototype = zx.ProcessPromise.prototype as unknown as ProcessInternals
  // eslint-disable-next-line @typescript-eslint/unbound-method -- all are called with `this`
  const { build, run, finalize } = prototype
  const started = new WeakMap<object, Omit<Origin, 'command'>>()

  prototype.build = function (): void {
    if (!canStart) throw new Failure('UNAVAILABLE', BASH_IS_MISSING)
    this._snapshot.args = this._snapshot.args.map(refuseUndefined)
    const stores = {
      stdout: new OutputStore(),
      stderr: new OutputStore(),
      stdall: new OutputStore(),
    }
    this._snapshot.store = stores
    started.set(this, { stores, call: new Error() })
    closeUnusedStdin(this)
    build.call(this)
  }
  prototype.run = function (): unknown {
    const gate = this._snapshot.commands?.gate
    const mustWait = gate?.isClosed && ['initial', 'halted'].includes(this.stage)
    if (mustWait && this.sync) gate.requireOpen()
    if (mustWait) gate.whenOpen(() => run.call(this))
    else run.call(this)
    // zx means to throw this, but catches it itself, and would return as if all were well.
    // eslint-disable-next-line @typescript-eslint/only-throw-error -- it is an Error
    if (this.sync && this.stage === 'rejected') throw this.output
    return this
  }
  prototype.finalize = function (output, legacy): void {
    const origin = started.get(this)
    const { cmd } = this._snapshot
    const watch = this.sync ? latestSyncWatch : this.child && watches.get(this.child)
    const stderr = (): string => origin?.stores.stderr.capture.printed().text ?? ''
    const { isForgiven, failedParts } = watch?.verdict(output.exitCode, stderr) ?? {}
    if (isForgiven) setExit(output, 0, null)
    const command = typeof cmd === 'string' ? cmd : ''
    if (origin) origins.set(output, { ...origin, command, failedParts })
    // `$.sync` throws, and also rejects a promise that the script never sees and cannot handle.
    if (this.sync) this._reject = () => {}
    finalize.call(this, output, legacy)
  }
}

function refuseUndefined(value: unknown): unknown {
  if (value instanceof Promise) return value.then(refuseUndefined)
  if (Array.isArray(value)) return Array.from(value, refuseUndefined)
  if (value !== undefined) return value
  throw new Error(
    'A value put into $ is undefined. Give the input a default, or write `value ?? []`',
  )
}

/**
 * zx leaves stdin open for a later pipe or write. Once the script awaits the command, none can
 * follow, so stdin is closed.
 */
function closeUnusedStdin(command: ProcessInternals): void {
  let used = Boolean(command._snapshot.input)
  const noteUse = (read: () => unknown): PropertyDescriptor => ({
    get: () => {
      used = true
      return read()
    },
  })
  const { _stdin } = command
  const then = command.then.bind(command)
  // zx itself reads `_stdin` once, to start the command.
  let starting = true
  Object.defineProperties(command, {
    stdin: noteUse(() => command.child?.stdin),
    _stdin: {
      get: () => {
        used ||= !starting
        starting = false
        return _stdin
      },
    },
    then: {
      value: (...handlers: unknown[]) => {
        const close = (): unknown => used || command.child?.stdin?.end()
        const gate = command._snapshot.commands?.gate
        setImmediate(() => (gate && !command.child ? gate.whenOpen(close) : close()))
        return then(...handlers)
      },
    },
  })
}
