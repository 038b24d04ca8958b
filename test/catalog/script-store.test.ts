import { readdirSync, statSync, symlinkSync, unlinkSync, utimesSync } from 'node:fs'
import { expect, test } from 'vitest'
import { action, createProject } from '../support/project.js'

const named = (preamble) => action("name, command: 'true'", preamble)
const nameOf = async (project, env) =>
  JSON.parse((await project.ops(['show', 'it', '--json'], { env })).stdout).name

test.each([
  [
    'a static import',
    "import { name } from '../lib/name.js'",
    'lib/name.ts',
    (name) => `export const name = '${name}'`,
  ],
  [
    'a computed import',
    "const { name } = await import('./_n' + 'ame.ts')",
    '.ops/_name.ts',
    (name) => `export const name = '${name}'`,
  ],
  ['a JSON import', "import name from '../name.json'", 'name.json', (name) => `"${name}"`],
  [
    'a required file',
    "import { createRequire } from 'node:module'; const name = createRequire(import.meta.url)('../name.cjs')",
    'name.cjs',
    (name) => `module.exports = '${name}'`,
  ],
  [
    'a file that it reads',
    "import { readFileSync } from 'node:fs'; const name = readFileSync('name.txt', 'utf8')",
    'name.txt',
    (name) => name,
  ],
  [
    'a package',
    "import name from 'pkg'",
    'node_modules/pkg/index.js',
    (name) => `module.exports = '${name}'`,
  ],
])(
  'notices a change to %s, even with the same size and time',
  async (_, preamble, file, content) => {
    const project = createProject({ '.ops/it.ts': named(preamble), [file]: content('one') })
    expect(await nameOf(project)).toBe('one')
    const { atime, mtime } = statSync(project.path(file))
    project.write({ [file]: content('two') })
    utimesSync(project.path(file), atime, mtime)
    expect(await nameOf(project)).toBe('two')
  },
)

test('notices that an import leads elsewhere: by a link, or to a new file', async () => {
  const project = createProject({
    '.ops/it.ts': action('run: () => name', "import { name } from '../now/name'"),
    'one/name/index.ts': "export const name = 'one'",
    'two/name/index.ts': "export const name = 'two'",
  })
  symlinkSync('one', project.path('now'))
  expect((await project.run('it')).data).toBe('one')
  unlinkSync(project.path('now'))
  symlinkSync('two', project.path('now'))
  expect((await project.run('it')).data).toBe('two')
  project.write({ 'two/name.ts': "export const name = 'three'" })
  expect((await project.run('it')).data).toBe('three')
})

test('notices a change to a variable that the definition reads', async () => {
  const project = createProject({ '.ops/it.ts': named('const name = process.env.TITLE') })
  expect(await nameOf(project, { TITLE: 'one' })).toBe('one')
  expect(await nameOf(project, { TITLE: 'two' })).toBe('two')
})

test('imports an unchanged script once, even if it uses zx and a helper', async () => {
  const project = createProject({
    '.ops/it.ts': named("import 'zx'; import { name } from './_name.ts'"),
    '.ops/_name.ts': 'export const name = String(Math.random())',
  })
  expect(await nameOf(project)).toBe(await nameOf(project))
})

test.each([
  ['emptied', () => ''],
  ['cut short', (text) => text.slice(0, 100)],
  ['edited', (text) => text.replaceAll('right', 'wrong')],
])('rebuilds a cache that was %s', async (_, damage) => {
  const project = createProject({ '.ops/it.ts': action("name: 'right', run: () => 'right'") })
  await project.run('it')
  const files = readdirSync(project.path('.ops/.state/cache')).map(
    (name) => `.ops/.state/cache/${name}`,
  )
  const whole = files.map(project.read)
  for (const file of files) {
    project.write({ [file]: damage(project.read(file)) })
    expect((await project.run('it')).data).toBe('right')
    expect(files.map(project.read)).toEqual(whole)
  }
})

test('scripts are ESM and find our packages, whatever the repository says', async () => {
  const project = createProject({
    'package.json': '{ "type": "commonjs" }',
    'tsconfig.json': '{ "extends": "./missing.json" }',
    'lib/two.ts': 'export enum Two { Value = 2 }',
    'lib/old.cjs': 'exports.three = 3',
    '.ops/it.ts': action(
      'run: () => [one, Two.Value, import.meta.dirname, typeof glob]',
      "import { glob } from 'zx'; import { Two } from '../lib/two'; const one = await Promise.resolve(1)",
    ),
    '.ops/late.ts': action(
      "run: async () => [three, (await import('../lib/two.ts')).Two.Value]",
      "import { three } from '../lib/old.cjs'",
    ),
  })
  for (const _ of ['cold', 'warm']) {
    expect((await project.run('it')).data, _).toEqual([1, 2, project.path('.ops'), 'function'])
    expect((await project.run('late')).data, _).toEqual([3, 2])
  }
})

test('a .js helper is a module or CommonJS by its syntax, as it is for Node', async () => {
  const project = createProject({
    'lib/module.js': 'export const one = 1',
    'lib/common.js': 'exports.two = 2',
    '.ops/it.ts': action(
      'run: () => [one, two]',
      "import { one } from '../lib/module.js'; import { two } from '../lib/common.js'",
    ),
  })
  expect((await project.run('it')).data).toEqual([1, 2])
})

test('a script saved with a BOM and CRLF, or reached through a link, is ordinary', async () => {
  const project = createProject({
    'package.json': '\uFEFF{}',
    '.ops/it.ts': `\uFEFF${action('run: ({ $ }) => $`echo a\necho b`').replaceAll('\n', '\r\n')}`,
    'elsewhere.ts': action("run: () => 'linked'"),
  })
  symlinkSync('../elsewhere.ts', project.path('.ops/link.ts'))
  expect((await project.run('it')).data).toBe('a\nb\n')
  expect((await project.run('link')).data).toBe('linked')
})

test('a run loads no other script, and helpers and tests are not actions', async () => {
  const spy = "import { writeFileSync } from 'node:fs'; writeFileSync('loaded', '')"
  const notActions = [
    '_a.ts',
    '.b.ts',
    'c.test.ts',
    'd.d.ts',
    '_lib/e.ts',
    'generated/f.ts',
    'node_modules/g.ts',
    'notes.md',
  ]
  const project = createProject({
    ...Object.fromEntries(notActions.map((name) => [`.ops/${name}`, 'throw 1'])),
    '.ops/db/migrate.ts': action("command: 'true'"),
    '.ops/other.ts': action("command: 'true'", spy),
  })
  for (const id of ['db-migrate', 'db:migrate', 'db/migrate', 'db_migrate']) {
    expect(await project.run(id)).toMatchObject({ ok: true, actionId: 'db-migrate' })
  }
  expect(project.exists('loaded')).toBe(false)
  expect(await project.ops(['gen'])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('2 actions'),
  })
})
