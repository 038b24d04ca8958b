// Tells a coding agent's shell from a person's, by the variables that its client sets.
import { codeOf } from '../base/errors.js'
import { textIfThere } from '../base/files.js'
import type { Environment } from './tree.js'

interface Marker {
  variable: string
  /** The audit log's `agentClient`. */
  client: string
  /** The client sets this too in a terminal that it opens for a person. */
  unless?: string
}

/**
 * A variable that a person's own editor terminal may carry is no marker: `CLAUDECODE`,
 * `CURSOR_TRACE_ID`, `GEMINI_CLI_IDE_*`. Nor is one that other programs use, as `AGENT` is.
 */
export const AGENT_MARKERS: readonly Marker[] = [
  { client: 'claude', variable: 'CLAUDE_CODE_CHILD_SESSION' },
  { client: 'codex', variable: 'CODEX_THREAD_ID' },
  { client: 'codex', variable: 'CODEX_SESSION_ID' },
  { client: 'codex', variable: 'CODEX_CI' },
  { client: 'codex', variable: 'CODEX_SANDBOX' },
  { client: 'codex', variable: 'CODEX_SANDBOX_NETWORK_DISABLED' },
  { client: 'copilot', variable: 'COPILOT_CLI' },
  { client: 'copilot', variable: 'COPILOT_AGENT_SESSION_ID' },
  { client: 'cursor', variable: 'CURSOR_AGENT' },
  { client: 'gemini', variable: 'GEMINI_CLI' },
  { client: 'gemini', variable: 'GEMINI_CLI_IN_SHELL' },
  { client: 'harness', variable: 'DSH_SHELL' },
  { client: 'opencode', variable: 'OPENCODE', unless: 'OPENCODE_TERMINAL' },
  { client: 'opencode', variable: 'OPENCODE_PID', unless: 'OPENCODE_TERMINAL' },
  { client: 'vscode', variable: 'COPILOT_AGENT' },
  { client: 'other', variable: 'OPS_SESSION' },
]

/** The variable that shows this process to be in a coding agent's shell, if one does. */
export function agentShellMarker(env: Environment): string | undefined {
  return markerIn(env)?.variable
}

export function agentClientOf(env: Environment): string | undefined {
  return markerIn(env)?.client
}

/** For a file that is refused in an agent's shell, where the usual advice would mislead. */
export function agentSandboxAdvice(error: unknown): string | undefined {
  const marker = agentShellMarker(process.env)
  if (!marker || !['EROFS', 'EACCES', 'EPERM'].includes(codeOf(error) ?? '')) return undefined
  return (
    `${marker} shows that this is an agent's shell, whose sandbox may forbid that. Ask a person to ` +
    "run this command. The tools of ops's MCP server also run outside that sandbox."
  )
}

/** On Linux, Codex and Harness give a command a PID namespace, and all in it ends with the command. */
export function endsWithAgentsCommand(): boolean {
  if (!agentShellMarker(process.env)) return false
  return /^(codex|bwrap)/.test(textIfThere('/proc/1/comm') ?? '')
}

function markerIn(env: Environment): Marker | undefined {
  return AGENT_MARKERS.find(({ variable, unless }) => env[variable] && !(unless && env[unless]))
}
