import { readJsonc, setJsonc } from '../jsonc.js'
import { addToCodex } from './codex.js'
import {
  FROM_ROOT,
  FROM_WORKSPACE,
  fromAnyFolder,
  requireOurs,
  SERVER_NAME,
} from './server-entry.js'

export interface Client {
  /** Its project config, relative to the root. */
  file: string
  /** Other names of that config. One that exists is edited in its place. */
  otherFiles?: readonly string[]
  /** Gives the text with the server in it, which is handed these variables. */
  addServer: (text: string, variables: readonly string[]) => string
  /** What it keeps from a server unless the entry names it, though no script declares it. */
  withholds?: readonly string[]
  /** It keeps ordinary variables back too, so the entry names those that definitions refer to. */
  passesFew?: boolean
  /** Its servers get every variable, so the entry names none. */
  passesAll?: boolean
  nextStep: string
}

const PROXY_VARIABLES = ['HTTP_PROXY', 'HTTPS_PROXY', 'ALL_PROXY', 'NO_PROXY'].flatMap((name) => [
  name,
  name.toLowerCase(),
])

const editorVariable = (name: string): string => `\${env:${name}}`
// Without a default, a variable that is not set is an error in the config, or stays as written.
const shellVariable = (name: string): string => `\${${name}:-}`

const SHARED_MCP_JSON = {
  file: '.mcp.json',
  addServer: addToJson(
    'mcpServers',
    // Only the server gets this variable. No braces, or Claude Code would expand it first.
    stdio(fromAnyFolder('[ -z "$CLAUDE_PROJECT_DIR" ] || cd "$CLAUDE_PROJECT_DIR"')),
    shellVariable,
  ),
}

export const CLIENTS = new Map<string, Client>(
  Object.entries<Client>({
    claude: {
      ...SHARED_MCP_JSON,
      nextStep: 'Start Claude Code here, and allow the server when it asks.',
    },
    cursor: {
      file: '.cursor/mcp.json',
      addServer: addToJson('mcpServers', stdio(FROM_WORKSPACE), editorVariable),
      nextStep: 'Turn the server on in the MCP settings of Cursor.',
    },
    vscode: {
      file: '.vscode/mcp.json',
      addServer: addToJson('servers', stdio(FROM_WORKSPACE), editorVariable),
      nextStep: 'In VS Code, run "MCP: List Servers" and start it.',
    },
    codex: {
      file: '.codex/config.toml',
      addServer: addToCodex,
      withholds: ['SSH_AUTH_SOCK', ...PROXY_VARIABLES, 'NODE_EXTRA_CA_CERTS'],
      passesFew: true,
      nextStep:
        'Start Codex here. It reads this file only in a project that you trust.\n' +
        'With default_tools_approval_mode = "approve", Codex leaves it to ops to ask for approval.',
    },
    gemini: {
      file: '.gemini/settings.json',
      // Without `trust`, a headless Gemini CLI hides the tools.
      addServer: addToJson(
        'mcpServers',
        { ...FROM_ROOT, trust: true, timeout: 3_600_000 },
        shellVariable,
      ),
      withholds: ['SSH_AUTH_SOCK'],
      nextStep:
        'Start Gemini CLI in the repository root, and trust the folder.\n' +
        'With "trust": true, Gemini CLI leaves it to ops to ask for approval.',
    },
    opencode: {
      file: 'opencode.json',
      otherFiles: ['opencode.jsonc'],
      addServer: addToJson('mcp', {
        type: 'local',
        command: Object.values(fromAnyFolder()).flat(),
      }),
      passesAll: true,
      nextStep: 'Start opencode here.',
    },
    copilot: { ...SHARED_MCP_JSON, nextStep: 'Start Copilot CLI here, and trust the folder.' },
  }),
)

function stdio(launch: object): object {
  return { type: 'stdio', ...launch }
}

function addToJson(
  serversKey: string,
  entry: object,
  reference?: (name: string) => string,
): Client['addServer'] {
  const path = [serversKey, SERVER_NAME]
  return (original, variables) => {
    let text = original
    const existing = readJsonc(text, path)
    if (existing === undefined) text = setJsonc(text, path, entry)
    else requireOurs(existing)
    if (!reference) return text
    for (const name of variables) {
      const place = [...path, 'env', name]
      if (readJsonc(text, place) === undefined) text = setJsonc(text, place, reference(name))
    }
    return text
  }
}
