import { readJsonc, setJsonc } from '../jsonc.js'
import { addToCodex } from './codex.js'
import {
  FROM_WORKSPACE,
  fromAnyFolder,
  requireOurs,
  SERVER_NAME,
  type Launch,
} from './server-entry.js'

export interface Client {
  /** Its project config, relative to the root. */
  file: string
  /** Gives the text with the server in it, which is handed these variables. */
  addServer: (text: string, variables: readonly string[]) => string
  nextStep: string
}

const editorVariable = (name: string): string => `\${env:${name}}`

export const CLIENTS = new Map<string, Client>(
  Object.entries({
    claude: {
      file: '.mcp.json',
      addServer: addToJson(
        'mcpServers',
        // Only the server gets this variable. No braces, or Claude Code would expand it first.
        fromAnyFolder('[ -z "$CLAUDE_PROJECT_DIR" ] || cd "$CLAUDE_PROJECT_DIR"'),
        // Without a default, a variable that is not set is an error in the config.
        (name) => `\${${name}:-}`,
      ),
      nextStep: 'Start Claude Code here, and allow the server when it asks.',
    },
    cursor: {
      file: '.cursor/mcp.json',
      addServer: addToJson('mcpServers', FROM_WORKSPACE, editorVariable),
      nextStep: 'Turn the server on in the MCP settings of Cursor.',
    },
    vscode: {
      file: '.vscode/mcp.json',
      addServer: addToJson('servers', FROM_WORKSPACE, editorVariable),
      nextStep: 'In VS Code, run "MCP: List Servers" and start it.',
    },
    codex: {
      file: '.codex/config.toml',
      addServer: addToCodex,
      nextStep: 'Start Codex here. It reads this file only in a project that you trust.',
    },
  }),
)

function addToJson(
  serversKey: string,
  launch: Launch,
  reference: (name: string) => string,
): Client['addServer'] {
  const path = [serversKey, SERVER_NAME]
  return (original, variables) => {
    let text = original
    const existing = readJsonc(text, path)
    if (existing === undefined) text = setJsonc(text, path, { type: 'stdio', ...launch })
    else requireOurs(existing)
    for (const name of variables) {
      const place = [...path, 'env', name]
      if (readJsonc(text, place) === undefined) text = setJsonc(text, place, reference(name))
    }
    return text
  }
}
