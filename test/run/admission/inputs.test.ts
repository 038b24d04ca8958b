import { symlinkSync } from 'node:fs'
import { expect, test } from 'vitest'
import { action, createProject } from '../../support/project.js'

const INPUTS = `inputs: {
  ref: { type: 'string', description: 'd' },
  note: { type: 'text', description: 'd' },
  version: { type: 'string', description: 'd', pattern: '^[0-9]', maxLength: 5 },
  count: { type: 'integer', description: 'd', minimum: -5, maximum: 9, default: 3 },
  ratio: { type: 'number', description: 'd' },
  dryRun: { type: 'boolean', description: 'd' },
  env: { type: 'choice', description: 'd', options: ['dev', 'prod'] },
  file: { type: 'path', description: 'd' },
  toString: { type: 'string', description: 'd' },
  words: { type: 'text', description: 'd', list: true, rest: true },
}`
const echoProject = (extra = '') =>
  createProject({
    '.ops/it.ts': action(`${INPUTS}, ${extra} run: ({ inputs }) => inputs`),
    'src/a.txt': '',
  })

test('converts flags by their declared type, and leaves text as typed', async () => {
  const project = echoProject()
  const cases = [
    [
      ['--ref', '1.10', '--version=007', '--note=1e5'],
      { ref: '1.10', version: '007', note: '1e5' },
    ],
    [['--ref="a"', '--note=-hello\n=x'], { ref: '"a"', note: '-hello\n=x' }],
    [['--count', '-2', '--ratio=1.5', '--dry-run'], { count: -2, ratio: 1.5, dryRun: true }],
    [['--dry-run=yes'], { dryRun: true }],
    [['--dry-run=0'], { dryRun: false }],
    [['--no-dry-run', '--count=', '--ref', ''], { dryRun: false }],
    [
      ['--words=x', '--', 'b c', "it's", '--json', '0x10', ''],
      { words: ['x', 'b c', "it's", '--json', '0x10', ''] },
    ],
  ]
  for (const [flags, expected] of cases)
    expect((await project.run('it', flags)).data).toEqual({ count: 3, ...expected })
})

test('reports all that is wrong at once, and runs nothing', async () => {
  const result = await echoProject().run('it', [
    '--ref=--output=x',
    '--count=abc',
    '--ratio=0x10',
    '--dry-run=maybe',
    '--env=prd',
    '--version=v12345',
    '--file=a',
    '--file=b',
    '--cout=1',
    '--note',
    '-hello',
  ])
  expect(result).toMatchObject({ code: 2, error: { code: 'INVALID_INPUT' }, logFile: null })
  for (const part of [
    '"ref" must be text that does not start with "-"',
    '"count" must be a whole number, but got "abc"',
    '"ratio" must be a number',
    '"dryRun" must be true or false',
    'Did you mean "prod"?',
    'matches ^[0-9]',
    'at most 5 characters',
    '"file" takes one value',
    'Did you mean "--count"?',
    '--note needs a value',
  ])
    expect(result.error.message).toContain(part)
})

test('reads --inputs from a file or stdin: flags win, null is not given, and _names are dropped', async () => {
  const project = echoProject()
  const json = '\uFEFF{ "ref": "a", "env": "dev", "count": null, "_reason": "x" }\r\n'
  project.write({ 'in.json': json })
  const expected = { ref: 'b', env: 'dev', count: 3 }
  expect((await project.run('it', ['--inputs', 'in.json', '--ref=b'])).data).toEqual(expected)
  expect((await project.run('it', ['--inputs', '-', '--ref=b'], { input: json })).data).toEqual(
    expected,
  )
})

test.each([
  ['{ "ref": ', 'INVALID_INPUT', 'not valid JSON'],
  ['[1]', 'INVALID_INPUT', 'must be a JSON object'],
  ['{ "nope": 1, "__proto__": {} }', 'INVALID_INPUT', '"nope" is not an input'],
  ['{ "note": "a\\u0000b" }', 'INVALID_INPUT', 'NUL'],
  ['{ "ref": "a\\nb" }', 'INVALID_INPUT', 'one line'],
  ['{ "count": "3" }', 'INVALID_INPUT', 'whole number'],
  [Buffer.from('\uFEFF{}', 'utf16le'), 'INVALID_INPUT', 'UTF-8'],
  [JSON.stringify({ note: 'x'.repeat(1_100_000) }), 'LIMIT_EXCEEDED', '1 MB'],
])('refuses bad JSON inputs (%#)', async (input, code, part) => {
  const { error } = await echoProject().run('it', ['--inputs=-'], { input })
  expect(error).toMatchObject({ code, message: expect.stringContaining(part) })
})

test('a path is typed from the shell, and arrives from the action, safe as an operand', async () => {
  const project = echoProject("cwd: 'src',")
  const arrives = async (flag, options) => (await project.run('it', [flag], options)).data.file
  expect(await arrives('--file=a.txt', { cwd: 'src' })).toBe('a.txt')
  expect(await arrives('--file=new/b.txt')).toBe('../new/b.txt')
  expect(await arrives('--file=-rf', { cwd: 'src' })).toBe('./-rf')
  expect(await arrives(`--file=${project.path('src')}`)).toBe('.')
  expect(await arrives('--inputs=-', { cwd: 'src', input: '{ "file": "src/a.txt" }' })).toBe(
    'a.txt',
  )
})

test('a path cannot leave the repository, through .. or through links', async () => {
  const project = echoProject()
  symlinkSync('..', project.path('out'))
  symlinkSync('../not-there', project.path('dangling'))
  symlinkSync('loop', project.path('loop'))
  for (const path of [
    '../x',
    '../repo-2/x',
    '/etc/passwd',
    'out/x',
    'dangling',
    'out/../x',
    'nope/../out/x',
    'loop',
  ]) {
    expect((await project.run('it', [`--file=${path}`])).error?.code, path).toBe('INVALID_INPUT')
  }
  expect((await project.run('it', ['--file=..a'])).data.file).toBe('..a')
})

test('names what is required or must exist, and outlasts a pattern that never ends', async () => {
  const project = createProject({
    '.ops/it.ts': action(`command: 'true', inputs: {
      who: { type: 'string', description: 'Whom to greet', required: true },
      file: { type: 'path', description: 'd', exists: true, default: 'gone.txt' },
      slow: { type: 'string', description: 'd', pattern: '^(a+)+$' } }`),
  })
  const { error } = await project.run('it', ['--who=', `--slow=${'a'.repeat(60)}!`])
  expect(error.message).toMatch(
    /"who" is required: Whom to greet\n.*no "gone.txt".*\n.*takes too long/,
  )
})

test('JSON in place of the file of --inputs is told where to go', async () => {
  const { error } = await echoProject().run('it', ['--inputs', '{"ref":"a"}'])
  expect(error.message).toContain('Pipe the JSON into "--inputs -"')
})
