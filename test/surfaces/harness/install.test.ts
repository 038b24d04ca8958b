import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { action, config, createProject, generatedProject } from '../../support/project.js'

const DSH = '.dsh/profiles/node_modules/@deepseek-ai/dsh'
const STANDARD = `${DSH}/config/agent-presets/standard/agent.cordis.yml`
const PRESET = '.dsh/.agent-presets/ops-welcome'
const PATCH = '.dsh/cordis.patch.yml'

async function setUp(homeFiles = {}) {
  const project = await generatedProject({
    '.ops/greet.ts': action(`agentTool: true, command: 'echo hi',`),
    '.ops/ops.config.ts': config(
      `toolsets: { welcome: { description: 'Say: hello.', actions: ['greet'] } }`,
    ),
  })
  const home = createProject(homeFiles, { folder: 'home' })
  // No PATH, so that the developer's own dsh is not found.
  const harness = (...args) =>
    project.ops(['harness', ...args], { env: { HOME: home.root, PATH: '' } })
  return { project, home, harness }
}

test('prints a patch without making a Harness home, and explains what it cannot mount', async () => {
  const { project, home, harness } = await setUp()
  const { stdout } = await harness('patch', '--toolset', 'welcome', '--trust-worktree')
  expect(parse(stdout)[0].insert[0].config).toMatchObject({
    root: project.root,
    toolset: 'welcome',
    trustWorktree: true,
  })
  expect(await harness('install', '--toolset', 'welcom')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Did you mean "welcome"'),
  })
  expect((await harness('install', '--toolset', 'welcome')).stderr).toContain('Put dsh on PATH')
  expect((await harness('uninstall', '--toolset', '../x')).code).toBe(2)
  expect(home.exists('.dsh')).toBe(false)
})

test('installs into the home patch, and undoes it', async () => {
  const { home, harness } = await setUp()
  await harness('install')
  expect(parse(home.read(PATCH))[0].insert[0].name).toBe('ops-as-code-harness')
  await harness('uninstall')
  expect(home.exists(PATCH)).toBe(false)

  const own = '\uFEFF- id: a\r\n# mine\r\n'
  home.write({ [PATCH]: own })
  await harness('install')
  expect((await harness('uninstall')).stdout).toContain('Removed')
  expect(home.read(PATCH)).toBe(own)
})

test('copies the standard preset anew until it is edited, and never loses an edit', async () => {
  const { home, harness } = await setUp({
    [`${DSH}/package.json`]: '{ "name": "@deepseek-ai/dsh", "version": "9.0.0" }',
    [STANDARD]: '- { id: old, name: old }\n',
  })
  const rows = `${PRESET}/agent.cordis.yml`
  const ids = () => parse(home.read(rows)).map(({ id }) => id)
  const preset = (verb) => harness(verb, '--toolset', 'welcome')

  expect((await preset('install')).stderr).toContain('dsh 9.0.0 is untested')
  expect(parse(home.read(`${PRESET}/preset.yml`)).description).toBe('Say: hello.')
  home.write({ [STANDARD]: '- { id: new, name: new }\n' })
  await preset('install')
  expect(ids()).toEqual(['new', 'ops'])
  expect(parse(home.read(PATCH))).toEqual([
    { insert: [{ id: 'ops-tab', name: 'ops-as-code-harness' }] },
    { insert: [expect.objectContaining({ id: 'ops-pin-welcome' })] },
  ])
  await preset('uninstall')
  expect([home.exists(PRESET), home.exists(PATCH)]).toEqual([false, false])

  await preset('install')
  home.write({ [rows]: `${home.read(rows)}- { id: mine, name: mine }\n` })
  await preset('install')
  expect(ids()).toEqual(['new', 'ops', 'mine'])
  await preset('uninstall')
  expect(ids()).toEqual(['new', 'mine'])
})
