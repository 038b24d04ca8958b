// Node cannot read a terminal's modes, so stty does.
import { spawn, spawnSync } from 'node:child_process'
import type { Socket } from 'node:net'

export const STTY_ENV = { PATH: `/bin:/usr/bin:${process.env.PATH ?? ''}`, LC_ALL: 'C' }

export interface Modes {
  /** The terminal collects and echoes whole lines, as it does until a program changes that. */
  isPlain: boolean
  /** Ctrl-C is a signal, and not a key. */
  sendsSignals: boolean
  /** It puts a CR before each LF of the output, and changes nothing else. */
  addsOnlyReturns: boolean
}

const OTHER_OUTPUT_CHANGES = ['olcuc', 'ocrnl', 'onocr', 'tab3', 'oxtabs']

export function modesOf(terminal: number): Modes {
  const flags = stty(terminal, '-a').split(/\s+/)
  return {
    isPlain: !flags.includes('-icanon') && !flags.includes('-echo'),
    sendsSignals: !flags.includes('-isig'),
    addsOnlyReturns:
      flags.includes('opost') &&
      flags.includes('onlcr') &&
      !OTHER_OUTPUT_CHANGES.some((flag) => flags.includes(flag)),
  }
}

export function passOutputAsItIs(terminal: number): void {
  stty(terminal, '-opost')
}

// When its input ends without a line, ops has died. `$1` is set if ops knows how it left the modes:
// a shell that has the terminal again may have set its own since.
const GUARD = 'read -r _ || { [ -n "$1" ] && [ "$1" != "$(stty -g <&3)" ]; } || stty "$0" <&3'

/** The modes from before each change that still holds, the oldest first. */
const kept = new Set<{ saved: string }>()

/**
 * Saves the modes, and has them put back even if ops gets SIGKILL. `change` sets new ones.
 * The function that this returns puts the saved ones back: with `onlyIfUntouched`, not over those
 * that another program has set since.
 */
export function keepModes(
  terminal: number,
  change?: () => void,
  { onlyIfUntouched = false } = {},
): () => void {
  const own = { saved: stty(terminal, '-g') }
  const [oldest = own] = kept.add(own)
  change?.()
  const left = change ? stty(terminal, '-g') : ''
  const guard = spawn('/bin/sh', ['-c', GUARD, oldest.saved, left], {
    cwd: '/',
    env: STTY_ENV,
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore', terminal],
  })
  guard.on('error', () => {}).unref()
  const channel = (guard.stdin as Socket).on('error', () => {}).unref()
  return () => {
    kept.delete(own)
    const now = stty(terminal, '-g')
    // Setting them from the background would stop ops, so it is done only if there is a need.
    const isNeeded = own.saved && now !== own.saved && (!onlyIfUntouched || now === left)
    if (isNeeded) stty(terminal, own.saved)
    channel.end('\n')
  }
}

function stty(terminal: number, argument: string): string {
  // Ctrl-Z would stop an stty in the group of ops, and ops would wait for it for ever. One that sets
  // the modes stays in the group, so that the system keeps it from doing so in the background.
  const session = { detached: argument === '-a' || argument === '-g' }
  const { stdout } = spawnSync('stty', [argument], {
    ...session,
    env: STTY_ENV,
    stdio: [terminal, 'pipe', 'ignore'],
    encoding: 'latin1',
  })
  return (stdout as string | null)?.trim() ?? ''
}
