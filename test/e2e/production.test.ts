// An agent with no credentials has production work done, with a real Vault and a real age.
import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { createServer, type AddressInfo } from 'node:net'
import { dirname, join } from 'node:path'
import { expect } from 'vitest'
import { committedProject, review } from '../api/requests/support.js'
import { serve } from '../support/http.js'
import { findOnPath, findProgram, testWith } from '../support/programs.js'
import { action, cleanEnv, config, start, waitFor, type Project } from '../support/project.js'
import { openTerminal } from '../support/terminal.js'
import { connect } from '../surfaces/mcp/clients.js'

const [vault, age] = [findProgram('vault'), findProgram('age')]
const test = testWith(
  vault && age && findOnPath('tmux'),
  'Run .ci/install for Vault, age and tmux.',
)
const PATH = [dirname(vault ?? '.'), dirname(age ?? '.'), cleanEnv.PATH].join(':')
const PASSWORD = ['pr0d', 'horse', 'battery', '7719'].join('-')

const DEPLOY = action(
  `agentTool: true, secrets: ['DB_PASSWORD'], sources: ['scripts/**'],
  confirm: { inRun: true, when: { env: ['prod'] } },
  inputs: { env: { type: 'environment', description: 'Where to', default: 'dev' } },
  async run({ $, confirm }) {
    const plan = (await $({ quiet: true })\`sh scripts/plan.sh\`).stdout
    await confirm({ question: 'Apply this plan?', details: plan })
    await $({ input: plan })\`sh scripts/apply.sh\`
    return { password: process.env.DB_PASSWORD, region: process.env.REGION }
  }`,
)

function projectWith(source: string[]) {
  return committedProject({
    '.gitignore': 'applied-*\n',
    '.ops/deploy.ts': DEPLOY,
    'scripts/plan.sh': 'echo "+ table t$$ in $REGION"; echo "as $DB_PASSWORD"',
    'scripts/apply.sh':
      'head -1 >> "applied-$REGION"; printf %s "$DB_PASSWORD" | wc -c >> "applied-$REGION"',
    '.ops/ops.config.ts':
      config(`notify: [{ urlSecret: 'CHAT_URL', on: 'request' }], environments: {
      dev: { env: { REGION: 'home' }, secretSources: { DB_PASSWORD: ['echo', 'dev-password'] } },
      prod: { env: { REGION: 'eu' }, confirm: true, secretSources: { DB_PASSWORD: ${JSON.stringify(source)} } } }`),
  })
}

/** `credentials` are the person's variables. `unlock` answers what the source itself asks. */
async function shipsToProduction(
  project: Project,
  credentials: Record<string, string>,
  unlock?: (terminal: ReturnType<typeof openTerminal>) => Promise<void>,
) {
  const chat = await serve()
  const agent = await connect('v2', project, { launch: { env: { CHAT_URL: chat.url } } })
  expect((await agent.call('deploy')).ok).toBe(true)

  const { error } = await agent.call('deploy', { env: 'prod' })
  expect(error.code).toBe('CONFIRMATION_REQUIRED')
  expect(chat.requests).toMatchObject([{ body: { requestId: error.requestId } }])

  const terminal = await review(project, error.requestId, { PATH, ...credentials })
  expect(terminal.screen()).toContain('"REGION":"eu"')
  terminal.type('y', 'Enter')
  await unlock?.(terminal)
  const [step] = /\+ table t\d+ in eu/.exec(await terminal.shows('Apply this plan?'))
  expect(project.exists('applied-eu')).toBe(false)
  terminal.type('y', 'Enter')
  expect(await terminal.exitCode()).toBe(0)
  expect(project.read('applied-eu').replaceAll(/^ +/gm, '')).toBe(`${step}\n${PASSWORD.length}\n`)

  const result = await agent.call('deploy', { env: 'prod' })
  expect(result).toMatchObject({ ok: true, data: { password: '***', region: 'eu' } })
  const trail = JSON.parse((await project.ops(['audit', error.requestId, '--json'])).stdout)
  expect(trail).toMatchObject([
    { event: 'refused', caller: 'agent', environment: 'prod' },
    { event: 'start', approvedBy: 'terminal', shownHash: expect.any(String) },
    {
      event: 'end',
      ok: true,
      answers: [{ approvedBy: 'terminal', detailsHash: expect.any(String) }],
    },
  ])
  const files = readdirSync(project.root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8'))
  expect([terminal.screen(), JSON.stringify(result), ...files].join()).not.toContain(PASSWORD)
}

async function freePort() {
  const server = createServer()
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve))
  const { port } = server.address() as AddressInfo
  await new Promise((resolve) => server.close(resolve))
  return port
}

test('the password is in Vault', { timeout: 180_000 }, async () => {
  const project = await projectWith(['vault', 'kv', 'get', '-field=pw', 'secret/db'])
  const address = `127.0.0.1:${await freePort()}`
  const credentials = {
    VAULT_ADDR: `http://${address}`,
    VAULT_TOKEN: 'root-of-a-test',
    HOME: project.path('..'),
  }
  const flags = [`-dev-listen-address=${address}`, `-dev-root-token-id=${credentials.VAULT_TOKEN}`]
  const server = start(vault, ['server', '-dev', '-dev-no-store-token', ...flags], {
    env: credentials,
  })
  await waitFor(() => server.output.stdout.includes('Root Token'), 90_000)
  const put = () =>
    start(vault, ['kv', 'put', 'secret/db', `pw=${PASSWORD}`], { env: credentials }).done
  await waitFor(async () => (await put()).code === 0)
  await shipsToProduction(project, credentials)
})

test('the password is in a file encrypted with age', { timeout: 180_000 }, async () => {
  const project = await projectWith(['age', '-d', '-i', '${env:AGE_KEY_FILE}', 'db.age'])
  const key = project.path('../key')
  const run = (program: string, args: string[], input?: string) =>
    execFileSync(program, args, { env: { PATH }, input, stdio: 'pipe' })
  run('age-keygen', ['-o', key])
  project.write({ 'db.age': run('age', ['-e', '-i', key], PASSWORD) })
  await shipsToProduction(project, { AGE_KEY_FILE: key })
})

test('age asks the approver for its passphrase', { timeout: 180_000 }, async () => {
  const project = await projectWith(['age', '-d', 'db.age'])
  const locking = openTerminal(project, `printf %s ${PASSWORD} | "${age}" -p -o db.age`)
  for (const prompt of ['Enter passphrase', 'Confirm passphrase']) {
    await locking.shows(prompt)
    locking.type('open sesame', 'Enter')
  }
  expect(await locking.exitCode()).toBe(0)
  await shipsToProduction(project, {}, async (terminal) => {
    await terminal.shows('Enter passphrase')
    terminal.type('open sesame', 'Enter')
  })
})
