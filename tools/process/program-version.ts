import { execFile } from 'node:child_process'
import { basename } from 'node:path'
import { stripVTControlCharacters } from 'node:util'
import type { Environment } from './tree.js'

const PATIENCE_MS = 10_000

/** Tried in this order, until one succeeds and prints a version. */
const USUAL_QUESTIONS = [['--version'], ['version'], ['-version'], ['-V']]

interface Quirk {
  /** In place of the usual questions. */
  question?: string[]
  env?: Environment
  /** Takes out what would be misread as its version. */
  noise?: RegExp
}

// Java 8 calls itself 1.8.
const JAVA: Quirk = { question: ['-version'], noise: /(?<=^javac |version ")1\./m }

const QUIRKS = new Map<string, Quirk>([
  ['elixir', { noise: /^Erlang.*/m }],
  ['go', { question: ['version'] }],
  ['helm', { question: ['version'] }],
  ['java', JAVA],
  ['javac', JAVA],
  // Without the flag it calls the cluster.
  ['kubectl', { question: ['version', '--client'] }],
  ['lua', { question: ['-v'] }],
  ['nginx', { question: ['-v'] }],
  ['oc', { question: ['version', '--client'] }],
  // It would take "version" for a host.
  ['ssh', { question: ['-V'] }],
  // Without the variable it asks its maker for a newer release.
  ['terraform', { env: { CHECKPOINT_DISABLE: '1' } }],
  ['tmux', { question: ['-V'] }],
  ['unzip', { question: ['-v'] }],
])

const NOTICE = /^\W*(warn|notice|note\b|picked up |update available)|deprecat/i
const DOTTED = /(?<![\d.])\d+\.\d+(\.\d+)?/
const WHOLE = /(?:\bversion:?|^[a-z][\w-]*|^)\s*"?v?(?<![a-uw-z\d_-])(\d+)(?![\w.-])/i

export interface Asking {
  cwd: string
  env: Environment
  confine: (argv: string[]) => string[]
  signal?: AbortSignal
}

/** `version` has three parts. `fault` says what came in its place. */
export type ProgramVersion = { version: string } | { fault: string }

export async function askVersion(program: string, asking: Asking): Promise<ProgramVersion> {
  const name = basename(program)
  const { question, env, noise } = QUIRKS.get(name) ?? {}
  const faults: string[] = []
  for (const args of question ? [question] : USUAL_QUESTIONS) {
    const answer = await ask([program, ...args], { ...asking, env: { ...asking.env, ...env } })
    const asked = `"${name} ${args.join(' ')}"`
    if (answer.ending === 'stopped') return { fault: `${asked} gave no answer in 10 s.` }
    const version = answer.ending === 'ok' && versionIn(answer.text.replace(noise ?? '', ''))
    if (version) return { version }
    const [line] = answer.text.trim().split('\n')
    const verb = answer.ending === 'ok' ? 'printed no version' : 'failed'
    faults.push(line && line.length < 300 ? `${asked} ${verb}: ${line}` : `${asked} ${verb}.`)
  }
  return { fault: faults[0]! }
}

/** The first version in what a program printed, without any suffix such as `-rc1`. */
export function versionIn(printed: string): string | undefined {
  const lines = printed.split(/\r?\n/).filter((line) => !NOTICE.test(line))
  const found = lines.map((line) => DOTTED.exec(line)?.[0] ?? WHOLE.exec(line)?.[1]).find(Boolean)
  if (!found) return undefined
  const [major, minor = 0, patch = 0] = found.split('.').map(Number)
  return `${major}.${minor}.${patch}`
}

function ask(
  argv: string[],
  { cwd, env, confine, signal }: Asking,
): Promise<{ ending: 'ok' | 'failed' | 'stopped'; text: string }> {
  const [program = '', ...args] = confine(argv)
  const options = { cwd, env, signal, timeout: PATIENCE_MS, killSignal: 'SIGKILL' } as const
  return new Promise((resolve) => {
    const child = execFile(program, args, options, (error, stdout, stderr) => {
      const isStopped = error?.killed === true || signal?.aborted
      const ending = !error ? 'ok' : isStopped ? 'stopped' : 'failed'
      resolve({ ending, text: stripVTControlCharacters(`${stdout}\n${stderr}`) })
    })
    child.stdin?.on('error', () => {}).end()
  })
}
