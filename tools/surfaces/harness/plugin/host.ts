// The parts of DeepSeek Harness that the plugin uses. It imports nothing from dsh, whose packages
// do not resolve from a repository.
import type { Result } from '../../../define/result.js'
import type { HarnessSchema } from '../../../generate/harness-schema.js'

type Dispose = () => void

/** One version of dsh gives the value, and another a promise. */
type Later<Value> = Value | Promise<Value>

export interface Agent {
  session: { header: { id: string; cwd?: string; createdAt?: number } }
}

export interface Execution {
  callId: string
  name: string
  signal: AbortSignal
  /** Missing when another plugin calls the tool outside any conversation. */
  agent?: Agent
}

export interface TextBlock {
  type: 'text'
  text: string
}

export interface TerminalCard {
  card: 'terminal'
  title?: string
  description?: string
  output?: string
  exitCode?: number
}

export interface ToolDefinition {
  name: string
  description: string
  parameters: HarnessSchema
  output: { schema: HarnessSchema; render(args: unknown, value: Result): TextBlock[] }
  isConcurrencySafe(): boolean
  presentCall(args: unknown): TerminalCard
  presentResult(args: unknown, result: { content: TextBlock[] }): TerminalCard | undefined
  execute(args: unknown, execution: Execution): Promise<Result>
}

export interface CommandCall {
  commandId: string
  agent: Agent
  rawInput: string
  signal: AbortSignal
}

export interface CommandReply {
  kind: 'success' | 'error'
  text: string
}

export interface CommandDefinition {
  name: string
  description: string
  input: { hint: string }
  handler(call: CommandCall): Promise<CommandReply>
}

interface SandboxPolicy {
  mode: 'read-only' | 'workspace-write' | 'danger-full-access'
}

interface Services {
  agents: { get(sessionId: string): Agent | undefined }
  connection: {
    /** Since dsh 0.1.5 at the latest. */
    fetch?: {
      register(route: {
        path: string
        methods: ['POST']
        requestBody: 'buffered'
        fetch(request: Request): Promise<Response>
      }): () => Promise<void>
    }
    rpc: {
      handle(
        channel: string,
        answer: (
          endpoint: string,
          payload: unknown,
          signal: AbortSignal,
        ) => Promise<{ ok: true; value: unknown }>,
        options: { authority: 'loopback' },
      ): () => Promise<void>
    }
  }
  /** ops never calls this service, but `connection` needs it in our context to add a route. */
  webServer: unknown
  approval: {
    config?: { policy?: 'ask' | 'never' }
    overrideOf?(session: Agent['session']): 'ask' | 'never' | undefined
    request(request: {
      agent: Agent
      toolName: string
      callId: string
      reason: string
      signal?: AbortSignal
    }): Promise<'allowed-once' | 'rejected' | 'cancelled' | 'unavailable'>
  }
  userQuestions: {
    ask(request: {
      agent: Agent
      signal?: AbortSignal
      questions: { id: string; question: string; detail: string; options: { label: string }[] }[]
    }): Promise<{ answers: { id: string; selected: string[] }[] }>
  }
  commands: {
    register(command: CommandDefinition): Dispose
    execute(agent: Agent, line: string, attachments: [], signal: AbortSignal): Promise<unknown>
  }
  loader: unknown
  agentPresets: unknown
  sandbox: { confine(argv: string[], policy: SandboxPolicy): Later<{ argv: string[] }> }
  sandboxPolicy: { resolve(request: { session?: Agent['session'] }): Later<SandboxPolicy> }
  systemPrompt: {
    section(section: { name: string; order: number; text: string }): Dispose
    variable(name: string, value: () => string): Dispose
  }
}

export type Web = Pick<Services, 'connection'>

/** A Cordis context. */
export interface Host {
  tools: { register(tool: ToolDefinition): Dispose }
  events?: { _hooks?: Record<string, unknown[] | undefined> }
  get<Name extends keyof Services>(name: Name): Services[Name] | undefined
  /** Calls `use` if and when the profile has these services. */
  inject<Name extends keyof Services>(
    names: Name[],
    use: (services: Host & Pick<Services, Name>) => void | Promise<void>,
  ): unknown
  /** What `start` returns is called when the plugin is unloaded. */
  effect(start: () => () => void | Promise<void>): unknown
}
