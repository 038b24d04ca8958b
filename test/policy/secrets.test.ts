import { readdirSync, statSync } from 'node:fs'
import { expect, test } from 'vitest'
import { grant, looksSecret } from '../../tools/policy/secrets.js'
import { action, config, createProject, generatedProject, waitFor } from '../support/project.js'

const VALUE = 'kilo-12345678'

test('tells a secret-looking variable by the words of its name, or by its value', () => {
  const secret = [
    'KEY',
    'API_KEY',
    'KEY_ID',
    'GITHUB_TOKEN',
    'npm_authToken',
    'PGPASSWORD',
    'A_PASSWD_B',
    'MY_APIKEY',
    'X_CREDENTIALS',
    'MYSQL_PWD',
  ]
  const plain = [
    'PWD',
    'OLDPWD',
    'MONKEY',
    'KEYBOARD',
    'TOKENIZER',
    'KEY_FILE',
    'TOKEN_PATH',
    'SECRET_DIR',
    'SSH_KEY_SOCK',
    'GIT_CONFIG_KEY_0',
  ]
  expect([...secret, ...plain].filter((name) => looksSecret(name, 'x'))).toEqual(secret)
  expect(looksSecret('DB', 'postgres://app:pw@db/x')).toBe(true)
  expect(looksSecret('DB', 'postgres://app@db:5432/x')).toBe(false)
})

test("a family's settings and the name of a column are not masked", () => {
  const settings = {
    AWS_REGION: 'eu-central-1',
    AWS_CONFIG_FILE: '/etc/aws',
    SORT_KEY: 'created_at',
  }
  const secrets = {
    AWS_OTHER: 'a-1',
    AWS_PUBLISH_PROFILE: '<publishData pwd="a"/>',
    AWS_ZONE: 'declared-by-name',
    COSMOS_PRIMARY_KEY: 'qW3rTy8uIoP2',
  }
  const granted = grant({ ...settings, ...secrets }, ['AWS_*', 'AWS_ZONE?'], {})
  expect(granted.masked).toEqual(Object.values(secrets))
  expect(granted).toMatchObject({ env: settings, secrets: { AWS_REGION: 'eu-central-1' } })
})

test('a declared name is a secret however it looks, and grants no longer name', () => {
  const all = { LICENCE: 'a', A_TOKEN: 'b', A_TOKEN_2: 'c', PLAIN: 'd' }
  expect(grant(all, ['LICENCE', 'A_TOKEN?'], {})).toMatchObject({
    secrets: { LICENCE: 'a', A_TOKEN: 'b' },
    withheld: ['A_TOKEN_2'],
    masked: ['a', 'b', 'c'],
  })
})

test("an action's envFile is its own, and its secrets are masked in all of the call", async () => {
  const project = createProject({
    '.env.inner': `A=inner\nITS_TOKEN=${VALUE}`,
    '.ops/inner.ts': action(`envFile: '.env.inner', command: 'echo "inner: $A"'`),
    '.ops/outer.ts': action(
      `needs: ['inner'], command: 'echo "outer: $A"; tail -1 .env.inner | cut -d= -f2'`,
    ),
  })
  expect((await project.run('outer')).logs).toBe(
    'ops: withheld from inner: ITS_TOKEN (.env.inner). List in "secrets" what it needs.\n' +
      'inner: inner\nouter: \n***\n',
  )
})

test('a script gets what it declares and what the config passes, on import and when it runs', async () => {
  const names = 'Object.keys(process.env).filter((name) => /TOKEN|AWS/.test(name)).sort()'
  const project = createProject({
    '.ops/ops.config.ts': config("passEnv: ['NPM_*']"),
    '.ops/it.ts': action(
      `name: 'saw ' + ${names}, secrets: ['MINE_TOKEN', 'ABSENT_TOKEN?', 'AWS_*'], env: { SNEAK: '\${env:OTHER_TOKEN}' },
      run: ({ secrets }) => [${names}, Object.keys(secrets).sort(), secrets.MINE_TOKEN.length, process.env.SNEAK, process.env.NPM_TOKEN]`,
    ),
  })
  const env = {
    MINE_TOKEN: VALUE,
    OTHER_TOKEN: 'lima-12345678',
    AWS_SECRET_ACCESS_KEY: 'mike-12345678',
    NPM_TOKEN: 'nova-12345678',
  }
  expect((await project.run('it', [], { env })).data).toEqual([
    ['AWS_SECRET_ACCESS_KEY', 'MINE_TOKEN', 'NPM_TOKEN'],
    ['AWS_SECRET_ACCESS_KEY', 'MINE_TOKEN'],
    VALUE.length,
    '',
    '***',
  ])
  expect(JSON.parse((await project.ops(['show', 'it', '--json'], { env })).stdout).name).toBe(
    'saw ',
  )
})

test('a failed run names what was withheld, and a missing secret stops the whole graph', async () => {
  const project = createProject({
    '.ops/fails.ts': action('command: \'test -n "$OTHER_TOKEN"\''),
    '.ops/first.ts': action("command: 'touch ran'"),
    '.ops/inner.ts': action("secrets: ['DEPLOY_TOKEN'], command: 'true'"),
    '.ops/outer.ts': action("needs: ['first', 'inner'], command: 'true'"),
  })
  expect((await project.run('fails', [], { env: { OTHER_TOKEN: VALUE } })).error.message).toMatch(
    /Withheld from fails.*: OTHER_TOKEN\.$/,
  )
  const missing = await project.run('outer', [], { env: { DEPLOY_TOKEN: '' } })
  expect(missing).toMatchObject({
    code: 2,
    error: { code: 'MISSING_SECRET', message: expect.stringContaining('inner needs DEPLOY_TOKEN') },
  })
  expect(project.exists('ran')).toBe(false)
})

test('reads dotenv files as people save them, and treats their secrets like any other', async () => {
  const project = createProject({
    '.ops/ops.config.ts': config("envFile: ['.env', '.env.absent']"),
    '.ops/it.ts': action(
      `envFile: '.env.it', secrets: ['MINE_TOKEN'], command: 'echo "$A|$B|$C|\${#MINE_TOKEN}|$OTHER_TOKEN"; tail -1 .env'`,
    ),
    '.env': `\uFEFFA=one\r\n# note\r\nexport B = "two words" # why\r\nC=file\r\nMINE_TOKEN='${VALUE}'\r\nOTHER_TOKEN=lima-12345678`,
    '.env.it': 'A=later\n',
  })
  expect((await project.run('it', [], { env: { C: 'shell' } })).data).toBe(
    'later|two words|shell|13|\nOTHER_TOKEN=***',
  )
  project.write({ '.env': Buffer.from('\uFEFFA=one', 'utf16le') })
  expect((await project.run('it')).error.message).toBe(
    'Cannot read the envFile .env: it is not UTF-8 text. Save it as UTF-8.',
  )
})

test('a secret reaches no sink: terminal, Result, log, audit or any other state', async () => {
  const project = await generatedProject({
    '.ops/it.ts':
      action(`agentTool: true, secrets: ['MINE_TOKEN'], inputs: { note: { type: 'text', description: 'd' } },
      async run({ $, secrets: { MINE_TOKEN: value }, log, progress }) {
        await $\`printf kilo-123; sleep 0.2; printf 45678; echo; echo $MINE_TOKEN | base64 >&2\`
        log(value); progress(value)
        throw new OpsError('bad ' + value, { data: { [value]: [value] } })
      }`),
    '.ops/exits.ts': action(
      `secrets: ['MINE_TOKEN'], run: ({ $, secrets }) => $\`echo \${secrets.MINE_TOKEN} | tee /dev/null >&2; exit 1\``,
    ),
  })
  const env = { MINE_TOKEN: VALUE }
  const result = await project.call('it', { note: VALUE }, { env })
  const seen = [
    result,
    await project.ops(['run', 'it'], { env }),
    await project.ops(['run', 'exits'], { env }),
    await project.call('it', { wrong: VALUE, note: [VALUE] }, { env }),
    await project.call(VALUE, {}, { env }),
    await project.ops(['run', 'it', '--plan', `--note=${VALUE}`], { env }),
  ]
  const state = readdirSync(project.path('.ops/.state'), { recursive: true }).map(
    (name) => `.ops/.state/${name}`,
  )
  const files = state.filter((file) => statSync(project.path(file)).isFile())
  const everything =
    JSON.stringify(seen) +
    files
      .filter((file) => !file.includes('/cache/'))
      .map(project.read)
      .join()

  expect(result).toMatchObject({ data: { '***': ['***'] }, error: { message: 'bad ***' } })
  expect(everything).not.toMatch(/kilo-|45678|a2lsby0xMjM0NTY3/)
  expect(state.filter((file) => statSync(project.path(file)).mode & 0o077)).toEqual([])
})

test('warns of a secret that is too plain to mask', async () => {
  const project = createProject({
    '.ops/it.ts': action("secrets: ['DB_PASSWORD'], command: 'echo postgres is up'"),
  })
  const { data, logs } = await project.run('it', [], { env: { DB_PASSWORD: 'postgres' } })
  expect([data, logs]).toEqual([
    'postgres is up\n',
    expect.stringMatching(/warning: .*DB_PASSWORD/),
  ])
})

test('a prompt with no newline appears while the run waits', async () => {
  const project = createProject({
    '.ops/it.ts': action(`command: 'printf "Loading 50%%"; until [ -e go ]; do sleep 0.05; done'`),
  })
  const { output, done } = project.start(['run', 'it'], { env: { SOME_TOKEN: VALUE } })
  await waitFor(() => output.stdout === 'Loading 50%')
  project.write({ go: '' })
  expect((await done).code).toBe(0)
})

test('binary output and a 100 MB line reach the log unchanged', async () => {
  const project = createProject({
    '.ops/it.ts': action(
      `command: '{ printf "\\\\377\\\\000\\\\303"; head -c 100000000 /dev/zero | tr "\\\\0" x; } | tee expected >&2'`,
    ),
    '.ops/same.ts': action("command: 'cmp expected .ops/.state/logs/$RUN.log'"),
  })
  const { runId } = await project.run('it', [], { env: { SOME_TOKEN: VALUE } })
  expect((await project.run('same', [], { env: { RUN: runId } })).ok).toBe(true)
})

test('masks the patterns of the config, and a slow one cannot hold a run past its timeout', async () => {
  const project = createProject({
    '.ops/ops.config.ts': config("redact: { patterns: ['acme-[0-9]+', '(a+)+$'] }"),
    '.ops/quick.ts': action("command: 'echo see acme-42 now'"),
    '.ops/slow.ts': action(
      `timeout: 1000, command: 'while true; do echo ${'a'.repeat(60)}!; done'`,
    ),
  })
  expect((await project.run('quick')).data).toBe('see *** now\n')
  expect(await project.run('slow')).toMatchObject({
    error: { code: 'TIMEOUT', message: expect.stringContaining('took too long') },
    logs: expect.stringContaining('(a+)+$'),
  })
})
