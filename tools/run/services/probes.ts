// The four ways to tell that a service is ready.
import { connect } from 'node:net'
import { stripVTControlCharacters } from 'node:util'
import { withinDeadline } from '../../base/deadline.js'
import { compilePattern } from '../../base/pattern.js'
import type { Readiness } from '../../define/action.js'
import { Failure } from '../../define/failure.js'
import { expand } from '../../policy/expand.js'
import type { StreamName } from '../../process/tree.js'
import type { ProcessPlan } from '../body/process-plan.js'
import { runProcess } from '../body/run-process.js'

const TRY_MS = 10_000
const PATTERN_MS = 1000
const LONGEST_LINE = 8192
const COMMAND_NOT_FOUND = 127

export interface Probe {
  /** True, or what stands in the way. Throws if waiting is of no use. */
  check(): Promise<true | string> | true | string
  /** Before the start: would something else be taken for the service? */
  isTaken?(): Promise<boolean>
  /** Gets the service's output. */
  read?(stream: StreamName, chunk: Buffer): void
}

export function probeFor({ port, url, log, command = '' }: Readiness, plan: ProcessPlan): Probe {
  if (port) return portProbe(port)
  if (url) return urlProbe(expand(url, plan.root, plan.env), plan.signal)
  return log ? logProbe(log) : commandProbe(command, plan)
}

function portProbe(port: number): Probe {
  const accepts = (host: string): Promise<boolean> =>
    new Promise((resolve) => {
      const socket = connect({ host, port, timeout: 1000 })
      for (const event of ['connect', 'error', 'timeout']) {
        socket.on(event, () => {
          // The system can give our own end that very port, and then we have reached ourselves.
          resolve(event === 'connect' && socket.localPort !== port)
          socket.destroy()
        })
      }
    })
  // A server on "localhost" listens on only one of the two.
  const isTaken = async (): Promise<boolean> => (await accepts('127.0.0.1')) || accepts('::1')
  return { isTaken, check: async () => (await isTaken()) || '' }
}

function urlProbe(url: string, signal?: AbortSignal): Probe {
  if (!/^https?:/.test(url) || !URL.canParse(url)) {
    throw new Failure(
      'UNAVAILABLE',
      `"ready.url" is "${url}", which is not a URL. Set the variables in it.`,
    )
  }
  const status = async (): Promise<number | string> =>
    (await import('./url-status.js')).statusOf(new URL(url), TRY_MS, signal)
  return {
    // A proxy in front of the service answers 502 while it is down.
    isTaken: async () => Number(await status()) < 500,
    async check() {
      const answer = await status()
      return typeof answer === 'string' ? answer : answer < 400 || `status ${answer}`
    },
  }
}

function logProbe(source: string): Probe {
  const pattern = compilePattern(source)
  const decoders = { stdout: new TextDecoder(), stderr: new TextDecoder() }
  const unfinished = { stdout: '', stderr: '' }
  let matched: boolean | undefined = false
  return {
    read(stream, chunk) {
      if (matched !== false) return
      const text = unfinished[stream] + decoders[stream].decode(chunk, { stream: true })
      const lines = text.split(/[\r\n]/)
      unfinished[stream] = (lines.at(-1) ?? '').slice(-LONGEST_LINE)
      matched = withinDeadline(PATTERN_MS, () =>
        lines.some((line) => stripVTControlCharacters(line).search(pattern) !== -1),
      )
    },
    check() {
      if (matched !== undefined) return matched || ''
      throw new Failure('FAILED', 'The pattern in "ready.log" took too long. Simplify it.')
    },
  }
}

/** In the folder, the environment and the sandbox of the service. */
function commandProbe(exec: string | readonly string[], plan: ProcessPlan): Probe {
  return {
    async check() {
      const { error, exitCode } = await runProcess({
        ...plan,
        action: { ...plan.action, exec },
        timeoutMs: TRY_MS,
        output: { write() {}, progress() {} },
      })
      if (error?.code === 'UNAVAILABLE' || exitCode === COMMAND_NOT_FOUND) {
        throw new Failure('UNAVAILABLE', `"ready.command" cannot run. ${error?.message}`)
      }
      return error?.code === 'TIMEOUT' ? 'no answer' : (error?.message ?? true)
    },
  }
}
