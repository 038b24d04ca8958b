import { spawn, type ChildProcess } from 'node:child_process'
import { posixWord } from '../base/posix-word.js'
import { gitFailed, gitIsMissing, type GitOptions } from './git.js'
import { randomHex } from './random.js'
import { send } from './stop-tree.js'

// Where sh is bash, an exported SHELLOPTS could otherwise end it at git's first failure.
const SHELL = ['/bin/sh', '+e', '-s']
const NOT_FOUND = 127

interface Reply {
  /** Undefined if the shell has gone. */
  code?: number
  stdout: string
  stderr: string
}

/**
 * Runs git many times in one folder, in turn. Node takes longer to start a process than git takes to
 * answer, and a shell does not. It has a group of its own, so that Ctrl-C cannot stop git halfway.
 */
export class GitShell {
  private shell: ChildProcess | undefined
  private readonly waiting: ((reply: Reply) => void)[] = []
  /** Ends what git printed, then its exit code, then its complaints. */
  private readonly mark = `^${randomHex(16)}^`

  constructor(private readonly options: Omit<GitOptions, 'input'>) {}

  /** Gives what git printed. It reads `lines`, each ended by a NUL, and uses the index `indexFile`. */
  async run(args: string[], indexFile: string, lines: readonly string[] = []): Promise<string> {
    const words = (all: readonly string[]): string => all.map(posixWord).join(' ')
    const input = lines.length > 0 ? `printf '%s\\0' ${words(lines)} |` : '</dev/null'
    const git = `${input} GIT_INDEX_FILE=${posixWord(indexFile)} git ${words(args)}`
    // The braces keep a command that a kill has cut short from running.
    const command = `{ ops_said=$(${git} 2>&1 >&3 3>&-); printf '%s${this.mark}' '' $? "$ops_said"; } 3>&1\n`
    this.shell ??= this.start()
    this.shell.stdin?.write(command)
    const { code, stdout, stderr } = await new Promise<Reply>((reply) => this.waiting.push(reply))
    if (code === 0) return stdout
    throw code === NOT_FOUND ? gitIsMissing() : gitFailed(args, this.options.cwd, stderr)
  }

  /** Stops what no one has waited for. */
  close(): void {
    if (this.shell?.pid && this.waiting.length > 0) send(-this.shell.pid, 'SIGTERM')
    this.shell?.unref()
    for (const stream of this.shell?.stdio ?? []) stream?.destroy()
  }

  /** Also after a step has killed the first one, since hidden work must still come back. */
  private start(): ChildProcess {
    const { cwd, env, confine } = this.options
    const [program = '', ...args] = confine?.(SHELL) ?? SHELL
    // Only a sandbox has anything to say for itself.
    const stderr = confine ? 'pipe' : 'ignore'
    const shell = spawn(program, args, {
      cwd,
      env,
      detached: true,
      stdio: ['pipe', 'pipe', stderr],
    })
    let complaint = ''
    const end = (cause: string): void => {
      if (this.shell !== shell) return
      this.shell = undefined
      for (const reply of this.waiting.splice(0)) reply({ stdout: '', stderr: cause })
    }
    shell.on('error', ({ message }) => end(message))
    shell.on('close', () => end(complaint || 'the shell that runs it has ended.'))
    shell.stdin?.on('error', () => {})
    shell.stderr?.on('data', (chunk: Buffer) => (complaint += chunk.toString()))
    shell.stdout?.on('data', this.readerOfReplies())
    return shell
  }

  private readerOfReplies(): (chunk: Buffer) => void {
    let unread: Buffer[] = []
    return (chunk) => {
      unread.push(chunk)
      if (chunk.at(-1) !== this.mark.charCodeAt(this.mark.length - 1)) return
      const parts = Buffer.concat(unread).toString().split(this.mark)
      while (parts.length > 3) {
        const [stdout = '', code, stderr = ''] = parts.splice(0, 3)
        this.waiting.shift()?.({ code: Number(code), stdout, stderr })
      }
      unread = [Buffer.from(parts.join(this.mark))]
    }
  }
}
