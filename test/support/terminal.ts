import { execFileSync, spawnSync } from 'node:child_process'
import { onTestFinished } from 'vitest'
import { findOnPath, testWith } from './programs.js'
import { cleanEnv, opsBin, waitFor, type Project } from './project.js'

export const terminalTest = testWith(findOnPath('tmux'), 'Install tmux: apt-get install tmux')

/** Runs a line of bash, where `ops` is the built command, on a real terminal of its own. */
export function openTerminal(
  project: Project,
  line: string,
  { env = {}, columns = 120, rows = 50 } = {},
) {
  const socket = [
    '-u',
    '-f',
    '/dev/null',
    '-S',
    project.path(`../tmux-${Math.random().toString(36).slice(2, 8)}`),
  ]
  const tmux = (...args: string[]) =>
    execFileSync('tmux', [...socket, ...args], {
      env: { ...cleanEnv, LANG: 'C.UTF-8', ...env },
      encoding: 'utf8',
    })
  const script = `ops() { "${process.execPath}" "${opsBin}" "$@"; }; trap : INT; ${line}; echo "[exit $?]"; sleep 120`
  tmux(
    'new-session',
    '-d',
    '-x',
    String(columns),
    '-y',
    String(rows),
    '-c',
    project.root,
    'bash',
    '-c',
    script,
  )
  onTestFinished(() => void spawnSync('tmux', [...socket, 'kill-server']))

  const terminal = {
    screen: () => tmux('capture-pane', '-p', '-J', '-S', '-').trimEnd(),
    type: (...keys: string[]) => tmux('send-keys', ...keys),
    resize: (x: number, y: number) => tmux('resize-window', '-x', String(x), '-y', String(y)),
    modes() {
      const path = tmux('display-message', '-p', '#{pane_tty}').trim()
      return execFileSync('sh', ['-c', 'stty -a < "$0"', path], { encoding: 'utf8' }).split(/\s+/)
    },
    /** Whether Ctrl-C is a key like any other. */
    isRaw: (): boolean => terminal.modes().includes('-isig'),
    async shows(text: string) {
      await waitFor(() => terminal.screen().includes(text)).catch(() => {
        throw new Error(`Never saw "${text}" in:\n${terminal.screen()}`)
      })
      return terminal.screen()
    },
    exitCode: async () => Number(/\[exit (\d+)\]/.exec(await terminal.shows('[exit '))?.[1]),
  }
  return terminal
}
