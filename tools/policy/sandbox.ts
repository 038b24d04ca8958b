import { spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, realpathSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { messageOf } from '../base/errors.js'
import { Failure } from '../define/failure.js'
import { agentSandboxAdvice } from '../process/agent-shell.js'
import { compileCacheFolder } from '../process/compile-cache/main.js'
import { findProgram } from '../process/find-program.js'

/** All paths are absolute. */
export interface Confinement {
  write: readonly string[]
  /** Stays read-only, even inside a path of `write`. */
  protect: string
  network: boolean
}

const SANDBOX_EXEC = '/usr/bin/sandbox-exec'
// Without namespaces of its own, a process could write through /proc/<pid>/root of one outside,
// and root could mount the disk again.
const ISOLATE = [
  ...['--unshare-user', '--unshare-pid', '--unshare-ipc', '--cap-drop', 'ALL'],
  ...['--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc'],
]

/** bash 3.2 ignores TMPDIR. It asks whether /var/tmp is writable, and makes files named sh-thd there. */
const HERE_DOCUMENTS = [
  '(allow file-write-data (literal "/private/var/tmp"))',
  '(allow file-write* (regex #"^/private/var/tmp/sh-thd[-.][^/]*$"))',
]

/** For `TMPDIR`. bubblewrap's /dev is private, and goes with the run. */
export const SANDBOX_TMPDIR = process.platform === 'darwin' ? tmpdir() : '/dev/shm'

export class NoSandbox extends Failure {
  /** `reason` includes the fix. */
  constructor(readonly reason: string) {
    super('UNAVAILABLE', `The sandbox cannot be enforced, so nothing was run: ${reason}`)
  }
}

let workingProgram: string | undefined

/**
 * The program that enforces a sandbox here. Throws, with how to get one, where none does.
 * `around` is the sandbox of a host, inside which it must start.
 */
export function requireSandbox(around?: (argv: string[]) => string[]): string {
  workingProgram ??= process.platform === 'darwin' ? findSandboxExec() : findBubblewrap()
  const fault = around && faultOf(around(trialOf(workingProgram)))
  if (!fault) return workingProgram
  throw new NoSandbox(
    `the action's "sandbox" cannot start inside that of this conversation (${fault.message}). ` +
      'A person can run it in a terminal.',
  )
}

/** The words that go before a command to confine it. */
export function sandboxPrefix(confinement: Confinement): string[] {
  const program = requireSandbox()
  const real = { ...confinement, write: confinement.write.map(existingPath) }
  // What is written into the compile cache runs later in ops itself, outside any sandbox.
  const cache = compileCacheFolder()
  const caches = cache && existsSync(cache) ? [cache] : []
  return program === SANDBOX_EXEC
    ? [
        program,
        '-p',
        seatbeltProfile({ ...real, write: [...real.write, realpathSync.native(tmpdir())] }, caches),
      ]
    : [program, ...bubblewrapFlags(real, caches), '--']
}

/** A line to add to the error of a confined run, if the sandbox seems to be its cause. */
export function sandboxHint({ write }: { write: readonly string[] }, message: string): string {
  if (process.platform === 'darwin' && /Operation not permitted|EPERM/i.test(message)) {
    return '\nThe sandbox may be the cause. See "sandbox.write" and "sandbox.network".'
  }
  if (!/Read-only file system|resource busy|EROFS|EBUSY/i.test(message)) return ''
  const [folder] = write
  if (folder === undefined) {
    return '\nThe sandbox lets it write nowhere. List paths in "sandbox.write".'
  }
  return (
    `\nThe sandbox lets it write only inside: ${write.join(', ')}. It cannot remove or replace such a folder itself. ` +
    `Empty it instead (find ${folder} -mindepth 1 -delete), or list the folder above it in "sandbox.write".`
  )
}

function bubblewrapFlags({ write, protect, network }: Confinement, caches: string[]): string[] {
  return [
    ...ISOLATE,
    ...(network ? [] : ['--unshare-net']),
    ...write.flatMap((path) => ['--bind', path, path]),
    ...[...caches, protect].flatMap((path) => ['--ro-bind', path, path]),
  ]
}

/** In this language a later rule wins. */
export function seatbeltProfile(
  { write, protect, network }: Confinement,
  caches: string[] = [],
): string {
  const subpath = (path: string): string => `(subpath "${path.replace(/["\\]/g, '\\$&')}")`
  return [
    '(version 1)',
    '(allow default)',
    '(deny file-write*)',
    `(allow file-write* ${['/dev', ...write].map(subpath).join(' ')})`,
    ...HERE_DOCUMENTS,
    ...[...caches, protect].map((path) => `(deny file-write* ${subpath(path)})`),
    ...(network ? [] : ['(deny network*)']),
  ].join('\n')
}

function existingPath(path: string): string {
  try {
    // Only what exists can be made writable.
    if (!existsSync(path)) mkdirSync(path, { recursive: true })
    return realpathSync.native(path)
  } catch (error) {
    throw new Failure('UNAVAILABLE', `Cannot prepare ${path} for the sandbox: ${messageOf(error)}.`)
  }
}

function findBubblewrap(): string {
  // Not from node_modules/.bin, which npx puts on PATH and which any package can fill.
  const folders = (process.env.PATH ?? '')
    .split(':')
    .filter((folder) => !folder.includes('node_modules'))
  const program = findProgram('bwrap', folders.join(':'))
  if (!program) {
    throw new NoSandbox(
      'bubblewrap is not installed. Install it: apt-get install bubblewrap, or dnf install bubblewrap.',
    )
  }
  const fault = faultOf(trialOf(program))
  if (!fault) return program
  throw new NoSandbox(
    `bubblewrap does not work here (${fault.message}). ` +
      (agentSandboxAdvice(fault) ?? 'It needs the system to allow user namespaces.'),
  )
}

function findSandboxExec(): string {
  const fault = faultOf(trialOf(SANDBOX_EXEC))
  if (!fault) return SANDBOX_EXEC
  throw new NoSandbox(
    `sandbox-exec does not work here (${fault.message}). ` +
      "It cannot start inside another sandbox, such as a coding agent's shell.",
  )
}

/** A command that does nothing, in a sandbox of this program. */
function trialOf(program: string): string[] {
  const flags =
    program === SANDBOX_EXEC
      ? ['-p', seatbeltProfile({ write: [], protect: '/', network: false })]
      : [...ISOLATE, '--unshare-net']
  return [program, ...flags, '/bin/sh', '-c', ':']
}

function faultOf([program = '', ...args]: string[]): Error | undefined {
  const env = { PATH: process.env.PATH }
  const { status, error, stderr } = spawnSync(program, args, { encoding: 'utf8', env })
  return status === 0 ? undefined : (error ?? new Error(stderr.trim()))
}
