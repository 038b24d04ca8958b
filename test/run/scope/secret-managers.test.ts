// `secretSources` with the real Vault and age.
import { execFileSync } from 'node:child_process'
import { dirname } from 'node:path'
import { expect } from 'vitest'
import { findOnPath, findProgram, testWith } from '../../support/programs.js'
import {
  action,
  cleanEnv,
  config,
  createProject,
  generatedProject,
  start,
  waitFor,
  workflow,
} from '../../support/project.js'
import { openTerminal, terminalTest } from '../../support/terminal.js'
import { freePorts } from '../services/fixtures.js'

const SECRET = 'f9Xk2mQ7 "vLp4$'
const [vault, age] = [findProgram('vault'), findProgram('age')]
const vaultTest = testWith(vault, 'Install Vault: .ci/install')
const ageTest = testWith(age && findOnPath('tmux'), 'Install age and tmux: .ci/install')
const pathWith = (program: string) => `${dirname(program)}:${process.env.PATH}`

const DEPLOY = action(`agentTool: true, secrets: ['DB_PASSWORD'],
  inputs: { env: { type: 'environment', description: 'Where to', default: 'prod' } },
  command: 'printf %s "$DB_PASSWORD$VAULT_TOKEN" > ../got; echo "using $DB_PASSWORD"'`)

vaultTest(
  'Vault gives the secret to a person with a token, and says why to one without',
  async () => {
    const [port] = await freePorts(1)
    const VAULT_ADDR = `http://127.0.0.1:${port}`
    const project = await generatedProject({
      '.ops/ops.config.ts': config(`environments: { prod: {
      env: { VAULT_ADDR: '${VAULT_ADDR}' },
      confirm: true,
      secretSources: { DB_PASSWORD: ['vault', 'kv', 'get', '-field=pw', 'secret/db'] },
    } }`),
      '.ops/deploy.ts': DEPLOY,
    })
    const env = { PATH: pathWith(vault!), HOME: project.path('..') }
    const VAULT_TOKEN = 'root-Zq81kd03'
    const flags = [
      '-dev',
      '-dev-no-store-token',
      `-dev-root-token-id=${VAULT_TOKEN}`,
      `-dev-listen-address=127.0.0.1:${port}`,
    ]
    const server = start(vault!, ['server', ...flags], { env })
    await waitFor(() => server.output.stdout.includes('Root Token'), 50_000)
    await start(vault!, ['kv', 'put', 'secret/db', `pw=${SECRET}`], {
      env: { ...env, VAULT_ADDR, VAULT_TOKEN },
    }).done

    const refused = await project.run('deploy', ['--yes'], {
      env: { ...env, VAULT_TOKEN: 'expired-Zq81kd03' },
    })
    expect(refused.error?.code).toBe('MISSING_SECRET')
    expect(refused.error?.message).toContain('permission denied')
    expect(project.audit().at(-1)).toMatchObject({
      event: 'refused',
      environment: 'prod',
      approvedBy: expect.any(String) as string,
    })

    const { error } = await project.call('deploy', {}, { env })
    const terminal = openTerminal(project, `ops approve ${error?.requestId}`, {
      env: { ...env, VAULT_TOKEN },
    })
    await terminal.shows('[y/N]')
    expect(terminal.screen()).toContain('"vault","kv","get"')
    expect(project.exists('../got')).toBe(false)
    terminal.type('y', 'Enter')
    expect(await terminal.exitCode()).toBe(0)
    expect(project.read('../got')).toBe(SECRET)
    expect(await project.call('deploy', {}, { env })).toMatchObject({
      ok: true,
      data: 'using ***\n',
    })
  },
)

ageTest('age decrypts with a key file, and asks for a passphrase on the terminal', async () => {
  const project = createProject({
    '.ops/ops.config.ts': config(`environments: {
      dev: { secretSources: { DB_PASSWORD: ['age', '-d', '-i', '\${env:HOME}/key.txt', 'dev.age'] } },
      prod: { confirm: true, secretSources: { DB_PASSWORD: 'age -d prod.age' } },
    }`),
    '.ops/deploy.ts': DEPLOY,
    '../plain': `${SECRET}\n`,
  })
  const env = { PATH: pathWith(age!), HOME: project.path('..') }
  const shell = (line: string) =>
    execFileSync('sh', ['-c', line], {
      cwd: project.root,
      env: { ...cleanEnv, ...env },
      stdio: 'pipe',
    })
  shell('age-keygen -o ../key.txt && age -e -i ../key.txt -o dev.age ../plain')
  expect(await project.run('deploy', ['--env=dev'], { env })).toMatchObject({ data: 'using ***\n' })
  expect(project.read('../got')).toBe(SECRET)
  project.remove('../got')

  const terminal = openTerminal(project, 'age -p -o prod.age ../plain; clear; ops deploy', { env })
  for (const [prompt, answer] of [
    ['autogenerate', 'open sesame'],
    ['Confirm passphrase', 'open sesame'],
    ['[y/N]', 'y'],
    ['Enter passphrase', 'open sesame'],
  ] as const) {
    await terminal.shows(prompt)
    terminal.type(answer, 'Enter')
  }
  expect(await terminal.exitCode()).toBe(0)
  expect(terminal.screen()).toContain('using ***')
  expect(terminal.screen()).not.toContain('sesame')
  expect(project.read('../got')).toBe(SECRET)

  const { error } = await project.run('deploy', ['--yes'], { env })
  expect(error?.code).toBe('MISSING_SECRET')
  expect(error?.message).toContain('passphrase')
})

terminalTest(
  'a source may ask on stdin in the middle of a workflow, and Ctrl-C there cancels',
  async () => {
    const project = createProject({
      '.ops/ops.config.ts': config(
        `environments: { prod: { secretSources: { DB_PASSWORD: 'read -rsp "PIN: " pin; echo "pin-$pin"' } } }`,
      ),
      '.ops/deploy.ts': DEPLOY,
      '.ops/ship.ts': workflow(`steps: { a: { uses: 'deploy', if: () => true } }`),
    })
    const terminal = openTerminal(project, 'ops ship; clear; echo again; ops deploy')
    await terminal.shows('PIN:')
    terminal.type('90210', 'Enter')
    await terminal.shows('again\nPIN:')
    expect(project.read('../got')).toBe('pin-90210')
    terminal.type('C-c')
    expect(await terminal.exitCode()).toBe(130)
    expect(terminal.screen()).toContain('CANCELLED')
  },
)
