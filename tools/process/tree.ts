import { spawn, type ChildProcess } from 'node:child_process'
import { closeSync } from 'node:fs'
import { Socket } from 'node:net'
import type { Readable } from 'node:stream'
import { drain } from './drain.js'
import { canExecute } from './find-program.js'
import { TREES_VARIABLE } from './list-processes.js'
import { hidingPrivate } from './private-descriptors.js'
import { randomHex } from './random.js'
import { openStdio } from './stdio.js'
import { signalJob, stopTree, type TreeId } from './stop-tree.js'
import type { KeyRelay } from './terminal/key-relay.js'
import type { PseudoTerminal } from './terminal/pseudo-terminal.js'
import { forgetTree, watchTree } from './watchdog.js'
import { PIPES, type Wiring } from './wiring.js'

export type StreamName = 'stdout' | 'stderr'
export type Environment = Record<string, string | undefined>

/** While a promise that it returns is pending, the stream is paused. */
export type OutputListener = (stream: StreamName, chunk: Buffer) => void | Promise<void>

export interface TreeOptions {
  argv: readonly string[]
  cwd: string
  env: Environment
  /** Opens Node's message channel to the first process. */
  messages?: boolean
  /** Defaults to a closed stdin and two pipes. */
  wiring?: Wiring
}

export interface Exit {
  code: number | null
  signal: NodeJS.Signals | null
  /** Why the process could not start. */
  error?: Error
}

/** A process, in a session of its own, and all that it starts. */
export class Tree {
  readonly child: ChildProcess
  /** Resolves when the first process has ended. */
  readonly exited: Promise<Exit>
  /** Hears what is written to a pseudo-terminal that is neither stdout nor stderr. */
  onTerminalOutput: (chunk: Buffer) => void = () => {}
  private readonly id: TreeId = { token: randomHex(8), group: 0 }
  private readonly streams = new Map<StreamName, Readable>()
  private readonly listeners: OutputListener[] = []
  private readonly terminal: PseudoTerminal | undefined
  private readonly restoreModes: (() => void) | undefined
  private stopping: Promise<void> | undefined
  private draining = false

  constructor({ argv, cwd, env, messages, wiring = PIPES }: TreeOptions) {
    const trees = [process.env[TREES_VARIABLE], this.id.token].filter(Boolean).join(':')
    // A child with a channel runs nothing until it is told to, so it may start before the watchdog.
    if (!messages) watchTree(this.id)
    // A program that cannot start gets no terminal, so that Node says why and not a shell.
    this.terminal =
      wiring.terminal && canExecute(argv[0] ?? '', cwd, env.PATH)
        ? wiring.terminal.openPseudoTerminal()
        : undefined
    this.restoreModes = wiring.handedOver?.keepModes()
    const stdio = openStdio(wiring, this.terminal?.fd)
    try {
      const streams = messages ? [...stdio.descriptors, 'ipc' as const] : stdio.descriptors
      const launch = this.terminal?.launch(argv, streams) ?? { argv, stdio: streams }
      const [program = '', ...args] = launch.argv
      this.child = spawn(program, args, {
        cwd,
        env: { ...env, [TREES_VARIABLE]: trees },
        detached: !wiring.handedOver,
        stdio: hidingPrivate(launch.stdio),
      })
    } catch (error) {
      for (const pipe of Object.values(stdio.pipes)) closeSync(pipe.read)
      void this.release()
      throw error
    } finally {
      stdio.close()
    }
    if (!wiring.handedOver) this.id.group = this.child.pid ?? 0
    this.id.first = this.child.pid
    this.child.once('exit', () => (this.id.first = undefined))
    watchTree(this.id)

    const [stdin, stdout, stderr] = this.terminal?.socketsOf(this.child) ?? this.child.stdio ?? []
    stdin?.on('error', () => {})
    if (typeof wiring.stdin === 'object') stdin?.end(wiring.stdin.text)
    else (stdin as Socket | null)?.unref()
    for (const [name, socket] of [
      ['stdout', stdout],
      ['stderr', stderr],
    ] as const) {
      const pipe = stdio.pipes[name]
      const stream = pipe ? new Socket({ fd: pipe.read, writable: false }) : socket
      if (stream) this.streams.set(name, stream)
    }
    if (this.terminal) this.listenTo(this.terminal, wiring)
    this.exited = new Promise((resolve) => {
      this.child.on('exit', (code, signal) => resolve({ code, signal }))
      this.child.on('error', (error) => resolve({ code: null, signal: null, error }))
    })
  }

  /** There if the tree has a pseudo-terminal. */
  get keys(): KeyRelay | undefined {
    return this.terminal?.keys
  }

  onOutput(listener: OutputListener): void {
    this.listeners.push(listener)
    for (const [name, stream] of this.streams) {
      stream.on('data', (chunk: Buffer) => {
        const pending = listener(name, chunk)
        if (!pending || this.draining) return
        stream.pause()
        void pending.then(() => stream.resume())
      })
    }
  }

  /** Sets whether the tree keeps this process from exiting. An idle tree should not. */
  holdProcessOpen(hold: boolean): this {
    for (const handle of [
      this.child,
      this.child.channel,
      ...(this.streams.values() as Iterable<Socket>),
    ]) {
      if (hold) handle?.ref()
      else handle?.unref()
    }
    return this
  }

  /** Signals what a terminal would: the foreground job. One that has the real terminal needs none. */
  signalJob(signal: NodeJS.Signals): void {
    if (this.id.group !== 0) signalJob(this.id, signal, this.terminal !== undefined)
  }

  /** Ends every process. Only the first call sends a signal. */
  stop(signal: NodeJS.Signals = 'SIGTERM', force?: AbortSignal): Promise<void> {
    this.stopping ??= stopTree(this.id, signal, force)
    return this.stopping
  }

  /** Reads the last output and stops watching the tree. Processes that were not stopped live on. */
  async release(): Promise<void> {
    await this.stopping
    this.draining = true
    await Promise.all([...[...this.streams.values()].map(drain), this.terminal?.close()])
    this.restoreModes?.()
    forgetTree(this.id)
  }

  private listenTo(terminal: PseudoTerminal, wiring: Wiring): void {
    const name = (['stdout', 'stderr'] as const).find((each) => wiring[each] === 'terminal')
    terminal.attach(this.child, wiring.stdin === 'terminal')
    terminal.onOutput = (chunk) => {
      if (!name) return this.onTerminalOutput(chunk)
      // There is nothing to wait for: Node writes to a person's terminal at once.
      for (const listener of this.listeners) void listener(name, chunk)
    }
  }
}
