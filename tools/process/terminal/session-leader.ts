import type { IOType } from 'node:child_process'
import { nullDescriptor } from '../private-descriptors.js'
import { STTY_ENV } from './modes.js'

export type Stdio = (number | IOType | 'ipc')[]

/** The socket on which the leader says that its job has stopped, and hears that it may go on. */
export const CONTROL_FD = 6
/** Where the leader holds the stdin, stdout and stderr of its job. */
export const JOB_FDS = [4, 1, 5]

// A small shell leads the session of a pseudo-terminal, as a person's shell leads theirs. If the
// command led it, its end would hang up on all that it left running, and Ctrl-Z could not stop it.
// bash controls jobs through its stderr, which is opened read-only so that its notices go nowhere.
// No loop waits for the job, since bash leaves a loop when a job stops.
const SCRIPT = `: <>"$0"
PATH=$1 command stty iutf8; shift
exec 2<"$0"
set -m
trap : HUP INT QUIT TERM
settle() {
  [ "$1" -gt 128 ] && [ -n "$(jobs -sp)" ] || exit "$1"
  echo >&6; read -r _ <&6
  fg >/dev/null; settle $?
}
(exec -- "$@" <&4 2>&5 4<&- 5>&- 6>&-); settle $?`

/** The command line and streams that run `argv` as the foreground job of a pseudo-terminal. */
export function underLeader(
  bash: string,
  terminal: { path: string; fd: number },
  argv: readonly string[],
  [stdin = 'ignore', stdout = 'ignore', stderr = 'ignore', messages = 'ignore']: Stdio,
): { argv: string[]; stdio: Stdio } {
  // Past the third stream, Node leaves an ignored one closed.
  const input = stdin === 'ignore' ? nullDescriptor() : stdin
  return {
    // With -p, bash neither runs BASH_ENV nor takes options or functions from the environment.
    argv: [bash, '--norc', '-p', '-c', SCRIPT, terminal.path, STTY_ENV.PATH, ...argv],
    stdio: [terminal.fd, stdout, terminal.fd, messages, input, stderr, 'pipe'],
  }
}
