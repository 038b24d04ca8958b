// How to start each client against a scripted model, and the wire format of that model.
import { fileURLToPath } from 'node:url'

/** It is in a network namespace of its own, so any port is free. */
export const MODEL_PORT = 8099
const MODEL_URL = `http://127.0.0.1:${MODEL_PORT}`

const installed = (path: string) => fileURLToPath(new URL(`node_modules/${path}`, import.meta.url))

export const codex = {
  name: 'codex',
  program: installed('.bin/codex'),
  args: ['exec', '--trust', 'go'],
  env: { MOCK_KEY: 'made-up' },
  home: {
    '.codex/config.toml': `model = "mock"
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
otel.metrics_exporter = "none"
features.plugins = false
[model_providers.mock]
name = "mock"
base_url = "${MODEL_URL}/v1"
env_key = "MOCK_KEY"
wire_api = "responses"
`,
  },
  shell: (cmd) => ({ name: 'exec_command', args: { cmd, yield_time_ms: 30_000, login: false } }),
  tool: (name, args) => ({ namespace: 'mcp__ops', name, args }),
  toolsIn: ({ tools }) => tools.find(({ name }) => name === 'mcp__ops')?.tools ?? [],
  lastOutput({ input }) {
    const { output } = input.findLast(({ type }) => type === 'function_call_output')
    return typeof output === 'string' ? output : output.map(({ text }) => text).join('\n')
  },
  events(id, call) {
    const { args, ...names } = call ?? {}
    const item = call
      ? { type: 'function_call', call_id: id, ...names, arguments: JSON.stringify(args) }
      : { type: 'message', role: 'assistant', id, content: [{ type: 'output_text', text: 'done' }] }
    return [
      { type: 'response.created', response: { id } },
      { type: 'response.output_item.done', item },
      { type: 'response.completed', response: { id } },
    ]
  },
}

export const gemini = {
  name: 'gemini',
  program: installed('.bin/gemini'),
  args: ['-m', 'gemini-2.5-flash', '--allowed-tools', 'run_shell_command', '-p', 'go'],
  env: {
    GEMINI_API_KEY: 'made-up',
    GOOGLE_GEMINI_BASE_URL: MODEL_URL,
    GEMINI_CLI_TRUST_WORKSPACE: 'true',
    GEMINI_CLI_NO_RELAUNCH: 'true',
  },
  home: {
    '.gemini/settings.json': JSON.stringify({
      security: { auth: { selectedType: 'gemini-api-key' } },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
      tools: { useRipgrep: false },
    }),
  },
  shell: (command) => ({ name: 'run_shell_command', args: { command } }),
  tool: (name, args) => ({ name: `mcp_ops_${name}`, args }),
  toolsIn: ({ tools }) =>
    withPrefix('mcp_ops_', tools[0].functionDeclarations).map((tool) => ({
      ...tool,
      parameters: tool.parametersJsonSchema,
    })),
  lastOutput({ contents }) {
    const parts = contents.flatMap((content) => content.parts)
    const { response } = parts.findLast((part) => part.functionResponse).functionResponse
    return response.output ?? response.error
  },
  events(_, call) {
    const parts = [call ? { functionCall: call } : { text: 'done' }]
    return [{ candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP' }] }]
  },
}

export const opencode = {
  name: 'opencode',
  // Its own command is put in place by an install script, and those are not run.
  program: installed(`opencode-${process.platform}-${process.arch}/bin/opencode`),
  args: ['run', 'go'],
  env: {
    OPENCODE_DISABLE_AUTOUPDATE: '1',
    OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
    OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
    OPENCODE_DISABLE_MODELS_FETCH: '1',
    OPENCODE_PURE: '1',
    npm_config_offline: 'true',
  },
  home: {
    '.config/opencode/opencode.json': JSON.stringify({
      model: 'mock/m',
      autoupdate: false,
      share: 'disabled',
      snapshot: false,
      enabled_providers: ['mock'],
      provider: {
        mock: {
          npm: '@ai-sdk/openai-compatible',
          options: { baseURL: `${MODEL_URL}/v1`, apiKey: 'made-up' },
          models: { m: {} },
        },
      },
    }),
  },
  shell: (command) => ({ name: 'bash', args: { command, description: 'Runs a command' } }),
  tool: (name, args) => ({ name: `ops_${name}`, args }),
  toolsIn: ({ tools }) =>
    withPrefix(
      'ops_',
      tools.map((tool) => tool.function),
    ),
  lastOutput: ({ messages }) => messages.findLast(({ role }) => role === 'tool').content,
  events(id, call) {
    const called = call && { name: call.name, arguments: JSON.stringify(call.args) }
    const delta = called
      ? { tool_calls: [{ index: 0, id, type: 'function', function: called }] }
      : { content: 'done' }
    return [
      { id, choices: [{ index: 0, delta: { role: 'assistant', ...delta } }] },
      { id, choices: [{ index: 0, delta: {}, finish_reason: called ? 'tool_calls' : 'stop' }] },
    ]
  },
}

function withPrefix(prefix, tools) {
  return tools
    .filter(({ name }) => name.startsWith(prefix))
    .map((tool) => ({ ...tool, name: tool.name.slice(prefix.length) }))
}
