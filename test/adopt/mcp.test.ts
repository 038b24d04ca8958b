import { getStaticTOMLValue, parseTOML } from 'toml-eslint-parser'
import { expect, test } from 'vitest'
import { editFile } from '../../tools/adopt/edit-file.js'
import { readJsonc } from '../../tools/adopt/jsonc.js'
import { CLIENTS } from '../../tools/adopt/mcp/clients.js'
import { action, config, createProject, generatedProject } from '../support/project.js'
import { connect } from '../surfaces/mcp/clients.js'

const ENTRY_IN = {
  claude: (text) => readJsonc(text).mcpServers.ops,
  cursor: (text) => readJsonc(text).mcpServers.ops,
  vscode: (text) => readJsonc(text).servers.ops,
  gemini: (text) => readJsonc(text).mcpServers.ops,
  copilot: (text) => readJsonc(text).mcpServers.ops,
  codex: (text) => getStaticTOMLValue(parseTOML(text)).mcp_servers.ops,
}

test('writes configs that start the server, and forward the secrets of agent tools by name', async () => {
  const project = await generatedProject(
    {
      '.ops/ship.ts': action(`agentTool: true, secrets: ['NPM_TOKEN?', 'AWS_*'],
        env: { TO: '\${env:REGION}' }, command: 'true'`),
      '.ops/ops.config.ts': config(`notify: [{ urlSecret: 'HOOK' }]`),
      '.ops/private.ts': action(`secrets: ['ROOT_PASSWORD'], command: 'true'`),
      'src/file': '',
    },
    { folder: 'my repo' },
  )
  project.install()
  const expected = {
    claude: [
      { env: { NPM_TOKEN: '${NPM_TOKEN:-}' } },
      { cwd: project.path('..'), env: { CLAUDE_PROJECT_DIR: project.root } },
    ],
    cursor: [{ env: { NPM_TOKEN: '${env:NPM_TOKEN}' } }, { cwd: project.path('..') }],
    vscode: [
      { type: 'stdio', env: { NPM_TOKEN: '${env:NPM_TOKEN}' } },
      { cwd: project.path('..') },
    ],
    codex: [
      {
        env_vars: expect.arrayContaining([
          'NPM_TOKEN',
          'HOOK',
          'REGION',
          'SSH_AUTH_SOCK',
          'HTTPS_PROXY',
          'no_proxy',
        ]),
        default_tools_approval_mode: 'approve',
      },
      { cwd: project.path('src') },
    ],
    gemini: [{ trust: true, env: { HOOK: '${HOOK:-}', SSH_AUTH_SOCK: '${SSH_AUTH_SOCK:-}' } }, {}],
    copilot: [{ env: { NPM_TOKEN: '${NPM_TOKEN:-}' } }, { cwd: project.path('src') }],
  }
  for (const [name, [fields, startedAs]] of Object.entries(expected)) {
    const installed = await project.ops(['mcp', 'install', name], { cwd: 'src' })
    expect(installed).toMatchObject({ code: 0, stderr: expect.stringContaining('AWS_*') })
    const text = project.read(CLIENTS.get(name).file)
    expect(text).not.toMatch(/ROOT_PASSWORD|AWS_/)
    const entry = ENTRY_IN[name](text)
    expect(entry).toMatchObject(fields)

    const command = entry.command.replace('${workspaceFolder}', project.root)
    const launch = { command, args: entry.args, ...startedAs }
    const { tools } = await connect('v1', project, { launch })
    expect(tools.map((tool) => tool.name)).toContain('ship')
  }
})

test.each([
  [
    'vscode',
    '\uFEFF{\r\n  // mine\r\n  "servers": {\r\n    "db": { "command": "db" }, // keep\r\n  }\r\n}\r\n',
  ],
  [
    'cursor',
    '{ "mcpServers": { "ops": { "command": ".ops/ops", "args": ["mcp", "--toolset", "t"] } } }',
  ],
  ['gemini', '{\n  // mine\n  "ui": { "theme": "Default" }\n}\n'],
  ['codex', '\uFEFF# mine\r\nmodel = "x"\r\n[mcp_servers.db]\r\ncommand = "db" # keep'],
  ['codex', '[mcp_servers.ops]\ncommand = ".ops/ops" # keep\n\n[other]\n'],
  ['codex', '[mcp_servers."ops"]\ncommand = ".ops/ops"\nenv_vars = [\n  "MINE", # keep\n]\n'],
])('only adds to a %s config, and only once: %j', (name, before) => {
  const { file, addServer } = CLIENTS.get(name)
  const project = createProject({ [file]: before })
  const install = (...names) => editFile(project.root, file, (text) => addServer(text, names))
  expect([install('A_KEY'), install('A_KEY', 'B_KEY'), install('B_KEY')]).toEqual([
    true,
    true,
    false,
  ])

  const after = project.read(file)
  const entry = ENTRY_IN[name](after.replace('\uFEFF', ''))
  expect((entry.env_vars ?? Object.keys(entry.env)).slice(-2)).toEqual(['A_KEY', 'B_KEY'])
  const notKept = [...after].reduce(
    (rest, each) => (rest[0] === each ? rest.slice(1) : rest),
    before,
  )
  expect(notKept).toBe('')
  expect(/(?<!\r)\n/.test(after)).toBe(!before.includes('\r'))
})

test.each([
  ['claude', '{ "mcpServers": ', /\.mcp\.json is not valid JSON/],
  ['claude', '{ "mcpServers": { "ops": { "command": "other" } } }', /already has a server "ops"/],
  ['claude', Buffer.from('\uFEFF{}', 'utf16le'), /not UTF-8/],
  ['codex', 'a = 1\nb = ', /not valid TOML.* line 2/],
  ['codex', 'mcp_servers = { db = { command = "db" } }', /not written as tables/],
])('leaves a %s config that it cannot edit as it is: %s', (name, before, message) => {
  const { file, addServer } = CLIENTS.get(name)
  const project = createProject({ [file]: before })
  expect(() => editFile(project.root, file, (text) => addServer(text, []))).toThrow(message)
  expect(project.read(file)).toBe(before.toString())
})

test("keeps a person's own choice of Codex's approval mode", () => {
  const before = '[mcp_servers.ops]\ncommand = ".ops/ops"\ndefault_tools_approval_mode = "prompt"\n'
  expect(CLIENTS.get('codex').addServer(before, [])).toBe(before)
})

test("edits opencode's config under the name that it has", async () => {
  const project = await generatedProject({
    'opencode.jsonc': '{\n  "model": "a/b", // mine\n}\n',
    '.ops/ship.ts': action(`agentTool: true, secrets: ['NPM_TOKEN'], command: 'true'`),
    'src/file': '',
  })
  project.install()
  expect((await project.ops(['mcp', 'install', 'opencode'])).stdout).toContain('opencode.jsonc')
  expect(project.exists('opencode.json')).toBe(false)
  expect(project.read('opencode.jsonc')).toContain('"model": "a/b", // mine')
  const [command, ...args] = readJsonc(project.read('opencode.jsonc')).mcp.ops.command
  const { tools } = await connect('v1', project, {
    launch: { command, args, cwd: project.path('src') },
  })
  expect(tools.map((tool) => tool.name)).toContain('ship')
})

test('says what to do about an unknown client, and before the first ops gen', async () => {
  const project = createProject({ '.ops/one.ts': action(`command: 'true'`) })
  for (const [name, hint] of [
    ['vscod', 'vscode'],
    ['claude', 'ops gen'],
  ]) {
    const refused = await project.ops(['mcp', 'install', name])
    expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining(hint) })
  }
})
