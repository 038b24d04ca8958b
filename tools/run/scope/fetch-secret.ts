// Runs one command of `secretSources`. What it prints reaches no log, no event and no file.
import { isUtf8 } from 'node:buffer'
import { stripVTControlCharacters } from 'node:util'
import { cancelled, Failure } from '../../define/failure.js'
import { LIMITS } from '../../define/limits.js'
import { expand } from '../../policy/expand.js'
import type { Redactor } from '../../policy/redaction/redactor.js'
import { sourceOf, variablesForSource } from '../../policy/secret-sources.js'
import { agentShellMarker } from '../../process/agent-shell.js'
import { describeExit, STDERR_TAIL, withLastLines } from '../../process/describe-exit.js'
import { canExecute } from '../../process/find-program.js'
import { Tree } from '../../process/tree.js'
import { PIPES, type Wiring } from '../../process/wiring.js'
import type { ApprovedCall } from '../model/call.js'
import type { Host } from '../model/host.js'
import type { Run } from '../model/run.js'
import { Screen } from '../output/screen.js'

/** Without a terminal, no one sees that a source hangs. A login on a phone still fits in it. */
const UNATTENDED_MS = 120_000

export interface Fetching extends Pick<Run, 'identity' | 'signal' | 'emit'> {
  host: Host
}

export async function fetchSecret(
  { root, config, shell }: ApprovedCall,
  redactor: Redactor,
  name: string,
  fetching: Fetching,
): Promise<string> {
  const { host, identity, signal, emit } = fetching
  const { environment } = identity
  const failure = (reason: string, stderr = ''): Failure => {
    const where = environment === undefined ? '' : ` in ${environment}`
    const message = redactor.text(`The source of ${name}${where} ${reason}`)
    const error = { code: 'MISSING_SECRET', message, retryable: false } as const
    const told = withLastLines({ error, stderr }, (text) => redactor.text(text))
    return new Failure('MISSING_SECRET', told.error!.message)
  }

  const command = sourceOf(config, environment, name)
  const env = await variablesForSource(root, config, { shell, environment })
  const argv =
    typeof command === 'string'
      ? ['bash', '--norc', '-eo', 'pipefail', '-c', command, name]
      : command.map((word) => expand(word, root, env))
  if (!canExecute(argv[0]!, root, env.PATH)) {
    throw failure(
      `needs the program "${argv[0]}", which was not found. Install it. ` +
        `A source's program never comes from node_modules/.bin or the config's "path".`,
    )
  }
  if (signal?.aborted) throw cancelled()

  const wiring = wiringFor(fetching)
  const tree = new Tree({ argv: host.confine?.(argv) ?? argv, cwd: root, env, wiring })
  const screen = new Screen(redactor, emit)
  let [stdout, stderr] = [Buffer.alloc(0), Buffer.alloc(0)]
  let stopped: string | undefined
  const stop = (reason: string): void => {
    stopped ??= reason
    void tree.stop()
  }
  tree.onOutput((stream, chunk) => {
    if (stream === 'stderr') {
      stderr = Buffer.concat([stderr, chunk]).subarray(-STDERR_TAIL)
      if (wiring.terminal) screen.write(chunk)
    } else if (stdout.length + name.length < LIMITS.argumentBytes) {
      stdout = Buffer.concat([stdout, chunk])
    }
    if (stdout.length + name.length >= LIMITS.argumentBytes) {
      stop('printed more than 128 KiB, the limit for a variable.')
    }
  })
  tree.onTerminalOutput = (chunk) => screen.write(chunk)
  if (tree.keys) tree.keys.onKeyboard = (isTaken) => screen.noteKeyboard(isTaken)

  const cancel = (): void => stop('was cancelled.')
  const giveUp = (): void => stop('gave no answer in 2 minutes, and has no terminal to ask on.')
  const timer = wiring.terminal ? undefined : setTimeout(giveUp, UNATTENDED_MS)
  signal?.addEventListener('abort', cancel)
  const exit = await tree.exited
  clearTimeout(timer)
  signal?.removeEventListener('abort', cancel)
  // After a success, an agent that it has started lives on, as gpg's does.
  if (exit.code !== 0) void tree.stop()
  await tree.release()

  // As in a shell's $(...).
  const value = stdout.toString().replace(/(\r?\n)+$/, '')
  if (value && !stopped) redactor.learn([value])
  screen.end()
  if (signal?.aborted) throw cancelled()
  const said = stripVTControlCharacters(stderr.toString()).replaceAll('\r\n', '\n')
  if (stopped) throw failure(stopped, said)
  if (exit.error) throw failure(`could not start: ${exit.error.message}.`)
  if (exit.code !== 0) {
    throw failure(`failed. ${describeExit([command].flat().join(' '), exit)}`, said)
  }
  if (!isUtf8(stdout) || stdout.includes(0)) {
    throw failure('printed bytes that no variable can hold. Pipe it through base64.')
  }
  return value
}

/** A model can type into its own terminal, so only a person's is passed on. */
function wiringFor({ host: { streams }, identity }: Fetching): Wiring {
  const { caller, requestId } = identity
  const isTyped = caller === 'cli' || caller === 'hook' || requestId !== undefined
  const isPersons = isTyped && !agentShellMarker(process.env)
  if (!streams?.terminal || !isPersons) return PIPES
  const stdin = streams.stdin === 'terminal' ? 'terminal' : 'closed'
  return { stdin, stdout: 'pipe', stderr: 'terminal', terminal: streams.terminal }
}
