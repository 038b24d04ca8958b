import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished } from 'vitest'
import { action, config, createProject, generatedProject, repository } from '../support/project.js'
import { answerQuestions, dshIn, testWithDsh } from './dsh.js'
import { scriptedModel } from './model.js'

const TOKEN = ['s3cr3t', 'Value', '0123456789'].join('-')
const INSTRUCTIONS = 'Greet {{everyone}} before anything else.'

const FILES = {
  '.ops/greet.ts': action(`agentTool: true, effect: 'read', secrets: ['GREET_TOKEN?'],
    inputs: { who: { type: 'string', description: 'Whom', required: true } },
    run({ inputs }) {
      console.log('using ' + process.env.GREET_TOKEN)
      return { line: 'hi ' + inputs.who, token: process.env.GREET_TOKEN ?? null }
    },`),
  '.ops/wipe.ts': action(`agentTool: true, effect: 'destructive', command: 'touch wiped',`),
  '.ops/by-command.ts': action(`agentTool: true, command: 'touch by-command',`),
  '.ops/by-script.ts': action(
    `agentTool: true, run: () => writeFileSync('by-script', ''),`,
    `import { writeFileSync } from 'node:fs'`,
  ),
  '.ops/fail.ts': action(`agentTool: true, command: 'echo $INPUT_SAY >&2; exit 1',
    inputs: { say: { type: 'string', description: 'What', required: true } },`),
  '.ops/private.ts': action(`command: 'echo only for people',`),
  '.ops/ops.config.ts': config(`toolsets: { welcome: {
    description: 'Welcome a new colleague.', instructions: '${INSTRUCTIONS}', actions: ['greet'],
  } }`),
}

async function setUp(calls) {
  const project = await generatedProject(FILES)
  const model = await scriptedModel(calls)
  return { project, model, dsh: dshIn(project, model) }
}

const ours = (names) => names.filter((name) => name.startsWith('ops_'))

testWithDsh(
  'a model sees the tools and the skill, reads a masked result, and is refused',
  async () => {
    const { project, model, dsh } = await setUp([
      ['ops_greet', { who: 'you' }],
      ['ops_wipe'],
      ['ops_greet', '{"who": '],
      ['skill', { name: 'ops-welcome' }],
      ['ops_by_command'],
      ['ops_by_script'],
      ['ops_fail', { say: 'broke' }],
      ['ops_fail', { say: 'DEEPSEEK_API_KEY is not set' }],
    ])
    dsh.home.write({ 'ops.yml': await dsh.ops(['harness', 'patch']) })
    const ended = await dsh.headless(['--patch', dsh.home.path('ops.yml')], { GREET_TOKEN: TOKEN })

    expect(ended).toMatchObject({ code: 0, stdout: 'done\n' })
    expect(ended.stderr).not.toContain('ops')
    expect(ours(model.toolNames())).toEqual(
      ['by_command', 'by_script', 'fail', 'greet', 'run_logs', 'wipe'].map((name) => `ops_${name}`),
    )
    const [greeted, wiped, malformed, skill] = model.results()
    expect(JSON.parse(greeted)).toMatchObject({
      data: { line: 'hi you', token: '***' },
      logs: 'using ***\n',
    })
    expect(JSON.stringify(model.requests)).not.toContain(TOKEN)
    expect(JSON.parse(wiped).error.code).toBe('CONFIRMATION_REQUIRED')
    expect(JSON.parse(malformed).error.code).toBe('INVALID_INPUT')
    expect(JSON.stringify(model.requests[0].messages)).toContain('Welcome a new colleague.')
    expect(skill).toContain('before anything else')
    const [broke, lacking] = model.results().slice(-2)
    expect(JSON.parse(broke).error.message).toMatch(/Withheld.*: GREET_TOKEN\.$/)
    expect(JSON.parse(lacking).error.message).toMatch(
      /Withheld.*: DEEPSEEK_API_KEY, GREET_TOKEN\.$/,
    )
    expect(['wiped', 'by-command', 'by-script'].map(project.exists)).toEqual([false, true, true])
  },
)

testWithDsh('the read-only mode confines commands and scripts, which can still read', async () => {
  const { project, model, dsh } = await setUp([
    ['ops_by_command'],
    ['ops_by_script'],
    ['ops_greet', { who: 'you' }],
  ])
  await dsh.ops(['harness', 'install'])
  await dsh.headless([], { DSH_PERMISSION_MODE: 'read-only' })

  const [command, script, greeted] = model.results().map((text) => JSON.parse(text))
  expect(command.logs).toMatch(/read-only file system|permission denied|not permitted/i)
  expect(script.error.message).toMatch(/EROFS|EACCES|EPERM/)
  expect(greeted).toMatchObject({ ok: true })
  expect(['by-command', 'by-script'].map(project.exists)).toEqual([false, false])
  expect(project.audit().at(-1)).toMatchObject({ caller: 'agent', confined: true })
})

testWithDsh('a guarded tool runs once approved, from a patch made for another home', async () => {
  const { project, model, dsh } = await setUp([['ops_wipe']])
  dsh.home.write({
    'ops.yml': await dsh.ops(['harness', 'patch'], { DSH_HOME: dsh.home.path('other') }),
    'person.mjs': `export const apply = (ctx) => void ctx.on('approval/request', async ({ reason }) =>
      reason.includes('effect: destructive') ? 'allowed-once' : 'rejected')`,
    'person.yml': `- insert: [{ id: person, name: ${dsh.home.path('person.mjs')} }]`,
  })
  await dsh.headless(['ops.yml', 'person.yml'].flatMap((file) => ['--patch', dsh.home.path(file)]))

  expect(JSON.parse(model.results()[0])).toMatchObject({ ok: true })
  expect(project.exists('wiped')).toBe(true)
  expect(project.audit().at(-1).approvedBy).toBe('harness')
})

testWithDsh('dsh still boots when the installation of ops is gone', async () => {
  const { model, dsh } = await setUp([])
  await dsh.ops(['harness', 'install'])
  const patch = 'dsh/cordis.patch.yml'
  dsh.home.write({ [patch]: dsh.home.read(patch).replace('/dist/', '/gone/') })
  const { code, stderr } = await dsh.headless()

  expect(code).toBe(0)
  expect(stderr).toContain('run ".ops/ops harness install" again')
  expect(ours(model.toolNames())).toEqual([])
})

testWithDsh(
  'on the web, a preset adds one toolset and /ops to standard, for one workspace',
  async () => {
    const { model, dsh } = await setUp([['ops_greet', { who: 'web' }]])
    await dsh.ops(['harness', 'install', '--toolset', 'welcome'])
    const { api, url, converse } = await dsh.web()

    const standard = await converse('standard')
    const preset = await converse('ops-welcome')
    expect(preset.tools).toEqual([...standard.tools, 'ops_greet', 'ops_run_logs'].sort())
    expect(JSON.parse(preset.results[0]).data.line).toBe('hi web')
    expect(model.requests.at(-1).messages[0].content).toContain(INSTRUCTIONS)

    const elsewhere = await converse('ops-welcome', createProject().root)
    expect(JSON.parse(elsewhere.results[0]).error.code).toBe('DENIED')

    const questions = await answerQuestions(url, 'Run')
    const args = { agentId: preset.sessionId, line: '/ops private', images: [] }
    const { result } = await api('commands/execute', { args })
    expect(result).toEqual({ kind: 'success', text: 'only for people' })
    expect(questions).toMatchObject([{ question: 'Run private?' }])
  },
)

testWithDsh('the workspace-write mode keeps a run from writing outside the workspace', async () => {
  // Not in the temporary folder, where this mode may write.
  const outside = join(repository, `test/dsh/node_modules/outside-${crypto.randomUUID()}`)
  onTestFinished(() => rmSync(outside, { force: true }))
  const project = await generatedProject({
    '.ops/both.ts': action(`agentTool: true, command: ['touch', 'inside', '${outside}'],`),
  })
  const dsh = dshIn(project, await scriptedModel([['ops_both']]))
  await dsh.ops(['harness', 'install'])
  await dsh.headless()

  expect(project.exists('inside')).toBe(true)
  expect(existsSync(outside)).toBe(false)
})
