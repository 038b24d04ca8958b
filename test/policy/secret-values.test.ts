import { generateKeyPairSync } from 'node:crypto'
import { readdirSync } from 'node:fs'
import { expect, test } from 'vitest'
import { action, config, createProject, generatedProject } from '../support/project.js'

const [ONE, TWO, THREE] = ['Vq7mZt2LxR9b', 'Kw4NcH6pYd3J', 'Tg5Wn8Qs1Fv6']

test("a name that one action declares is masked in another's run, from wherever it comes", async () => {
  const project = createProject({
    '.ops/migrate.ts': action("secrets: ['DB_LOGIN'], envFile: '.env.prod', command: 'true'"),
    '.ops/debug.ts': action('command: \'echo "$DB_LOGIN" | tee got; cut -d= -f2 .env.prod\''),
    '.env.prod': `DB_LOGIN=${TWO}\nDB_LOGIN=${THREE}\n`,
  })
  const debug = () => project.run('debug', [], { env: { DB_LOGIN: ONE } })
  expect((await debug()).data).toBe('***\n***\n***\n')
  await project.ops(['gen'])
  expect((await debug()).data).toBe('***\n***\n***\n')
  expect(project.read('got')).toBe(`${ONE}\n`)
})

test('a declared secret reaches no generated file, though its name is computed', async () => {
  const project = createProject({
    '.ops/a.ts': action("env: { LOGIN: process.env.DB_LOGIN ?? 'unset' }, command: 'true'"),
    '.ops/b.ts': action("secrets: [['DB', 'LOGIN'].join('_')], command: 'true'"),
  })
  const env = { DB_LOGIN: ONE }
  await project.ops(['gen'], { env })
  expect(project.readJson('.ops/generated/actions.json').actions[0].env).toEqual({ LOGIN: 'unset' })
  expect((await project.ops(['gen', '--check'], { env })).code).toBe(0)
  for (const name of readdirSync(project.path('.ops/.state/cache'))) {
    expect(project.read(`.ops/.state/cache/${name}`)).not.toContain(ONE)
  }
})

test('no refusal shows any part of a secret from an envFile, in its message or its record', async () => {
  const long = ONE + 'e5Gs8Ua1'.repeat(50)
  const project = await generatedProject({
    '.ops/ops.config.ts': config("envFile: '.env'"),
    '.ops/post.ts': action(`agentTool: true, secrets: ['LOGIN'], command: 'true',
      inputs: { to: { type: 'choice', options: ['a'], description: 'd' } }`),
    '.ops/closed.ts': action("command: 'true'"),
    '.env': `LOGIN=${long}\nOLD_TOKEN=${TWO}\n`,
  })
  const calls = [
    ['call', 'psot', JSON.stringify({ to: long })],
    ['call', 'closed', JSON.stringify({ to: TWO })],
    ['call', 'post', JSON.stringify({ to: long })],
    ['call', 'post', `{"to": ${TWO}}`],
    ['run', TWO],
    ['run', 'post', `--to=${long}`, '--plan'],
  ]
  const answers = await Promise.all(calls.map((args) => project.ops(args)))
  expect(answers.map(({ code }) => code)).toEqual([2, 3, 2, 2, 2, 2])
  expect(answers[3].stdout).toContain('line 1, column 8')
  const everything = JSON.stringify([answers, project.audit()]).toLowerCase()
  for (const secret of [ONE, TWO])
    expect(everything).not.toContain(secret.slice(0, 6).toLowerCase())
})

test("an error that ends with a command's last lines shows none of a private key", async () => {
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 })
  const key = privateKey.export({ type: 'pkcs8', format: 'pem' })
  const line = 'cat key >&2; echo unusable >&2; false'
  const project = createProject({
    '.ops/command.ts': action(`command: '${line}'`),
    '.ops/script.ts': action(`run: ({ $ }) => $\`${line}\`.quiet()`),
    key,
  })
  for (const id of ['command', 'script']) {
    const { error } = await project.run(id)
    expect(error.message).toMatch(/exited with code 1:\n[^]*\nunusable$/)
    expect(error.message).not.toContain(key.split('\n').at(-4))
  }
})

test('a secret that a top level fetches is neither generated, shown nor cached', async () => {
  const load = "process.loadEnvFile('.env')"
  const project = createProject({
    '.ops/a.ts': action("env: { COPY: process.env.API_TOKEN }, command: 'echo $COPY > got'", load),
    '.ops/b.ts': action("command: `echo ${process.env.DB_LOGIN}`, secrets: ['DB_LOGIN?']"),
    '.ops/c.ts': action("command: 'true'", `${load}; throw new Error(process.env.API_TOKEN)`),
    '.env': `API_TOKEN=${ONE}\nDB_LOGIN=${TWO}\n`,
  })
  const gen = await project.ops(['gen'])
  expect(gen.code).toBe(2)
  expect(gen.stderr).toMatch(/a\.ts:4:\d+ "env.COPY" holds the value of a secret[^]*b\.ts[^]*c\.ts/)
  const cached = readdirSync(project.path('.ops/.state/cache')).map((name) =>
    project.read(`.ops/.state/cache/${name}`),
  )
  const calls = [
    ['list', '--json'],
    ['show', 'a', '--json'],
    ['run', 'a', '--plan', '--json'],
    ['run', 'a'],
    ['run', 'c'],
  ]
  const answers = await Promise.all(calls.map((args) => project.ops(args)))
  expect(answers.map(({ code }) => code)).toEqual([0, 2, 2, 0, 2])
  expect(JSON.stringify([gen, answers, cached])).not.toMatch(new RegExp(`${ONE}|${TWO}`))
  expect(project.read('got')).toBe(`${ONE}\n`)
})

test('the command that a person is told to run has no mask for an input', async () => {
  const text = "{ type: 'text', description: 'Any text' }"
  const project = createProject({
    '.ops/post.ts': action(
      `confirm: true, inputs: { to: ${text}, sentAs: ${text} }, command: 'true'`,
    ),
  })
  const { error } = await project.run('post', ['--to=all', `--sent-as=${ONE}`], {
    env: { API_TOKEN: ONE },
  })
  expect(error.message).toMatch(/ run post --to=all --sent-as=<sent-as>$/)
})

test('the error of JSON.parse quotes ordinary text, but no part of a secret', async () => {
  const project = createProject({
    '.ops/parse.ts': action(
      'secrets: [\'LOGIN\'], run: () => JSON.parse(`{ "a key that is long enough": ${process.env.TEXT} }`)',
    ),
  })
  const messageFor = async (TEXT) =>
    (await project.run('parse', [], { env: { LOGIN: ONE, TEXT } })).error.message
  expect(await messageFor(ONE)).toContain('Unexpected token *** is not valid JSON')
  expect(await messageFor(TWO)).toContain(TWO.slice(0, 8))
})

test('a large generated catalog is read again when it declares another secret', async () => {
  const project = createProject({
    '.ops/large.ts': action(`command: 'true', notes: '${'Many words. '.repeat(3000)}'`),
    '.ops/show.ts': action("command: 'echo $DB_LOGIN'"),
  })
  const shown = async () => (await project.run('show', [], { env: { DB_LOGIN: ONE } })).data
  await project.ops(['gen'])
  expect([await shown(), project.exists('.ops/.state/cache/declared')]).toEqual([`${ONE}\n`, true])

  // As a pull would: no script that declares it has been loaded here.
  const catalog = project.readJson('.ops/generated/actions.json')
  catalog.actions[0].secrets = ['DB_LOGIN']
  project.write({ '.ops/generated/actions.json': JSON.stringify(catalog) })
  expect(await shown()).toBe('***\n')
})
