import { spawn, type ChildProcess, type StdioOptions } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { closeSync } from 'node:fs'
import { Socket } from 'node:net'
import type { Readable } from 'node:stream'
import { drain } from './drain.js'
import { TREES_VARIABLE } from './list-processes.js'
import { takePipe } from './pipes.js'
import { stopTree, type TreeId } from './stop-tree.js'
import { forgetTree, watchTree } from './watchdog.js'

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
  /**
   * The process shares the terminal and the process group of ops, and ops does not see its output.
   */
  interactive?: boolean
  /** Text for the process's stdin, which is then closed. */
  input?: string
}

export interface Exit {
  code: number | null
  signal: NodeJS.Signals | null
  /** Why the process could not start. */
  error?: Error
}

/** A process, in a group of its own with stdin closed, and all that it starts. */
export class Tree {
  readonly child: ChildProcess
  /** Resolves when the first process has ended. */
  readonly exited: Promise<Exit>
  private readonly id: TreeId = { token: randomBytes(8).toString('hex'), group: 0 }
  private readonly streams = new Map<StreamName, Readable>()
  private stopping: Promise<void> | undefined
  private draining = false

  constructor({
    argv: [program = '', ...args],
    cwd,
    env,
    messages,
    interactive,
    input,
  }: TreeOptions) {
    const pipes = interactive ? {} : { stdout: takePipe(), stderr: takePipe() }
    const stdio: StdioOptions = interactive
      ? ['inherit', 'inherit', 'inherit']
      : [input ? 'pipe' : 'ignore', pipes.stdout?.write ?? 'pipe', pipes.stderr?.write ?? 'pipe']
    const trees = [process.env[TREES_VARIABLE], this.id.token].filter(Boolean).join(':')
    watchTree(this.id)
    try {
      this.child = spawn(program, args, {
        cwd,
        env: { ...env, [TREES_VARIABLE]: trees },
        detached: !interactive,
        stdio: messages ? [...stdio, 'ipc'] : stdio,
      })
    } catch (error) {
      forgetTree(this.id)
      for (const pipe of Object.values(pipes)) if (pipe) closeSync(pipe.read)
      throw error
    } finally {
      for (const pipe of Object.values(pipes)) if (pipe) closeSync(pipe.write)
    }
    this.child.stdin?.on('error', () => {}).end(input)
    if (!interactive) this.id.group = this.child.pid ?? 0
    watchTree(this.id)

    for (const name of ['stdout', 'stderr'] as const) {
      const pipe = pipes[name]
      const stream = pipe ? new Socket({ fd: pipe.read, writable: false }) : this.child[name]
      if (stream) this.streams.set(name, stream)
    }
    this.exited = new Promise((resolve) => {
      this.child.on('exit', (code, signal) => resolve({ code, signal }))
      this.child.on('error', (error) => resolve({ code: null, signal: null, error }))
    })
  }

  onOutput(listener: OutputListener): void {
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

  /** Ends every process. Only the first call sends a signal. */
  stop(signal: NodeJS.Signals = 'SIGTERM', force?: AbortSignal): Promise<void> {
    this.stopping ??= stopTree(this.id, signal, force)
    return this.stopping
  }

  /** Reads the last output and stops watching the tree. Processes that were not stopped live on. */
  async release(): Promise<void> {
    await this.stopping
    this.draining = true
    await Promise.all([...this.streams.values()].map(drain))
    forgetTree(this.id)
  }
}
