import dotenv from 'dotenv'
import fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { readDotenv } from '../../tools/policy/dotenv-entries.js'
import { withEnvFiles } from '../../tools/policy/env-files.js'
import { looksSecret } from '../../tools/policy/secrets.js'
import { action, config, createProject, workflow, type Files } from '../support/project.js'

const VALUE = 'kilo-12345678'

function read(files: Files, env = {}, names = Object.keys(files)) {
  return withEnvFiles(
    createProject(files).root,
    names.map((path) => ({ path })),
    env,
    looksSecret,
  )
}

test('every value is the one that dotenv reads', () => {
  const value = fc.constantFrom(
    ...[
      '',
      'a b ',
      'a#b',
      'a # b',
      '"a\nB=b"',
      "'a#b' # c",
      '`a"b`',
      '"a\\nb"',
      '"a\\"b"',
      '"a',
      '{"a":1}',
      'a=b',
    ],
  )
  const start = fc.constantFrom('A=', 'export B = ', '  c.d-e=', 'F: ', '# G=', 'no name ')
  const lines = fc.array(fc.tuple(start, value, fc.constantFrom('\n', '\r\n', '\n\n')))
  fc.assert(
    fc.property(lines, (parts) => {
      const text = parts.flat().join('')
      const entries = readDotenv(text).entries.map(({ name, value }) => [name, value])
      expect(Object.fromEntries(entries)).toEqual(dotenv.parse(text))
    }),
    { seed: 1, numRuns: 500 },
  )
})

test.each([
  ['http://${HOST}:${PORT:-80}', 'http://db:80'],
  ['"at ${HOST}"', 'at db'],
  ["'at ${HOST}'", 'at ${HOST}'],
  ['pa$$word$HOST', 'pa$$word$HOST'],
  ['\\${HOST}', '${HOST}'],
  ['${UNSET}/${HOST', '${UNSET}/${HOST'],
  ['${UNSET:-${NONE:-${HOST}}}!', 'db!'],
  ['${EMPTY:-a}|${EMPTY-b}|${EMPTY}', 'a||'],
  ['${HOST:+a}|${UNSET:+b}|${HOST:?why}', 'a||db'],
  ['${SHELLS}|${LATER}', 'shell|${HOST}'],
  ['${IT}|${IT:-own}|${constructor}', '${IT}|own|${constructor}'],
  ['${API_TOKEN}|${API_TOKEN:-a}', '${API_TOKEN}|${API_TOKEN:-a}'],
])('the value %s is %s', (written, value) => {
  const text = `HOST=db\nEMPTY=\nSHELLS=file\nAPI_TOKEN=${VALUE}\nIT=${written}\nLATER='\${HOST}'`
  expect(read({ '.env': text }, { SHELLS: 'shell' }).env.IT).toBe(value)
})

test('files build on each other, and one may choose the next', () => {
  const files = {
    '.env': 'STAGE=dev\nHOST=a\nURL=//${HOST}\nFLAGS=-a\nN=1\nWAS=${N}\nN=2',
    '.env.dev': 'HOST=b\nFLAGS=${FLAGS} -b',
  }
  const { env, warnings } = read(files, {}, ['.env', '.env.${env:STAGE}'])
  expect(env).toMatchObject({ URL: '//b', FLAGS: '-a -b', WAS: '1', N: '2' })
  expect(warnings).toEqual([])
})

test('a line that is lost in whole or in part is named, without its text', () => {
  const lines = [
    'A="two',
    'lines"',
    `MY KEY=${VALUE}`,
    'PASSED_ON',
    `B=${VALUE}#1`,
    'C=${NOPE}',
    `D='${VALUE}`,
  ]
  const { warnings } = read({ '.env': lines.join('\r\n') })
  expect(warnings.map((text) => text.split(' ', 3).join(' '))).toEqual([
    '.env:3 is ignored.',
    '.env:5 is cut',
    '.env:7 opens a',
    '.env:6 keeps a',
  ])
  expect(warnings.join()).not.toContain(VALUE)
})

test('references that multiply are refused', () => {
  const lines = Array.from({ length: 40 }, (_, n) => `A${n + 1}=\${A${n}}\${A${n}}`)
  expect(() => read({ '.env': `A0=x\n${lines.join('\n')}` })).toThrow('more than 128 KB')
})

test('what runs earlier may supply a secret, which is masked from then on, in a supervisor too', async () => {
  const uses = `envFile: '.env', secrets: ['API_TOKEN']`
  const project = createProject({
    issued: `API_TOKEN=${VALUE}\n`,
    '.ops/login.ts': action("command: 'cp issued .env'"),
    '.ops/idle.ts': action("command: 'touch idled'"),
    '.ops/use.ts': action(`${uses}, command: 'echo "got $API_TOKEN"'`),
    '.ops/flow.ts': workflow("steps: { a: { uses: 'login' }, b: { uses: 'use', needs: ['a'] } }"),
    '.ops/at-once.ts': workflow("steps: { a: { uses: 'idle' }, b: { uses: 'use' } }"),
    '.ops/in-vain.ts': action(`${uses}, needs: ['idle'], command: 'touch ran'`),
    '.ops/serve.ts': action(
      `${uses}, needs: ['login'], service: { ready: { log: 'got' } }, command: 'echo "got $API_TOKEN"; sleep 30'`,
    ),
  })
  expect((await project.run('at-once')).error?.code).toBe('MISSING_SECRET')
  expect(project.exists('idled')).toBe(false)
  expect((await project.run('in-vain')).error?.code).toBe('MISSING_SECRET')
  expect(project.exists('ran')).toBe(false)
  expect((await project.run('flow')).data).toMatchObject({ b: { data: 'got ***\n' } })

  project.remove('.env')
  onTestFinished(async () => void (await project.ops(['service', 'stop', '--all'])))
  const { stdout, stderr } = await project.ops(['service', 'start', 'serve'])
  expect(stdout + stderr).toContain('got ***')
})

test('a withheld variable is named once in a call, and a published one is neither withheld nor masked', async () => {
  const project = createProject({
    '.env': `MAPS_KEY=${VALUE}\nVITE_SEARCH_TOKEN=search-55221133\n`,
    '.ops/ops.config.ts': config("envFile: '.env'"),
    '.ops/first.ts': action("command: 'true'"),
    '.ops/it.ts': action(`needs: ['first'], command: 'env | grep -E "MAPS_KEY|VITE_"'`),
  })
  expect((await project.run('it')).logs).toBe(
    'ops: withheld from first: MAPS_KEY (.env). List in "secrets" what it needs.\n' +
      'VITE_SEARCH_TOKEN=search-55221133\n',
  )
})
