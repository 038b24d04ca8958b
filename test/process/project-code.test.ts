import { spawnSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { Pin } from '../../tools/policy/pin.js'
import { serve } from '../run/agent/serve.js'
import { action, createProject, generatedProject, repository } from '../support/project.js'

const json = JSON.stringify

const MONOREPO = {
  'package.json': '{}',
  'base.json': json({ compilerOptions: { experimentalDecorators: true, jsxFactory: 'h' } }),
  'tsconfig.json': json({ compilerOptions: { paths: { '@/*': ['./app/src/*'] } } }),
  'app/tsconfig.json': `\uFEFF// Saved on Windows.\r\n${json({
    extends: '../base.json',
    compilerOptions: { baseUrl: 'src', paths: { '@/*': ['lib/*'] } },
  })}`,
  'app/src/lib/who.ts': "export const who: string = 'Ada'",
  'app/src/lib/other.ts': "export const who: string = 'Grace'",
  'app/src/types.ts': 'export interface Shape {}\nexport const sides = 3',
  'app/src/barrel.ts': "export * from './types'",
  'app/src/view.tsx':
    "import { who } from '@/who'\nconst h = (tag: string) => tag + who\nexport default <b />",
  'app/src/main.ts': `import * as whole from 'made'
    import compiled from 'compiled'
    import { named } from 'made'
    import view from 'view'
    export { Shape, sides } from './barrel'
    let decorated
    const note = (...args: unknown[]) => void (decorated = args[1])
    class Service { @note start(@note port: number) {} }
    export const seen = [view, decorated, __dirname.slice(-7), named, whole.other, compiled, require.main === module]`,
  'node_modules/made/index.js': "for (const name of ['named', 'other']) exports[name] = name",
  'node_modules/compiled/index.js': "exports.__esModule = true; exports.default = 'default'",
  '.ops/it.ts': action(
    'agentTool: true, run: () => [...seen, sides]',
    "import { seen, sides } from '@/main'",
  ),
}
const SEEN = ['bAda', 'start', 'app/src', 'named', 'other', 'default', false]

test('project code gives what it gives under tsx, cold and warm, until a setting changes', async () => {
  const project = createProject(MONOREPO)
  const code = "console.log(JSON.stringify(require('./src/main.ts').seen))"
  const tsx = spawnSync(`${repository}/node_modules/.bin/tsx`, ['-e', code], {
    cwd: project.path('app'),
  })
  expect(JSON.parse(tsx.stdout.toString())).toEqual(SEEN)
  for (const start of ['cold', 'warm']) {
    expect(await project.run('it'), start).toMatchObject({ error: null, data: [...SEEN, 3] })
  }
  const nearer = {
    extends: '../tsconfig.json',
    compilerOptions: { paths: { '@/who': ['lib/other'] } },
  }
  project.write({ 'app/src/tsconfig.json': json(nearer) })
  expect((await project.run('it')).data).toContain('bGrace')
  project.write({ 'package.json': json({ type: 'module' }) })
  expect((await project.run('it')).error?.code).toBe('INVALID_DEFINITION')
})

test('CommonJS loads in each of its spellings, beside top-level await', async () => {
  const project = createProject({
    'tsconfig.json': json({ compilerOptions: { paths: { '~/*': ['./src/*'] } } }),
    'src/once.ts': 'export const once = {}',
    'src/late.ts': "export const late: string = 'late'",
    'src/assigned.ts': "import late = require('~/late')\nexport = { assigned: late.late }",
    'src/typed.cts': 'exports.typed = __filename.slice(-3) as string',
    'src/old.js': "module.exports = Object.assign({}, { old: require('~/late').late })",
    'src/plain.js': 'export const plain = __dirname.slice(-3)',
    'src/data.json': '[1]',
    'src/main.ts': `import { once } from './once'
      import { old } from './old'
      import { plain } from './plain'
      import path = require('node:path')
      export const seen = [await old, plain, path.sep, require('./data.json'), require('./once').once === once]
      export function fail() { throw new Error('here') }`,
    '.ops/it.ts': action(
      'run() { try { fail() } catch ({ stack }) { return [...seen, assigned, typed, /main.ts:\\d+/.exec(stack)[0]] } }',
      "import { seen, fail } from '../src/main'; import { assigned } from '../src/assigned'; import { typed } from '../src/typed.cts'",
    ),
  })
  expect(await project.run('it')).toMatchObject({
    error: null,
    data: ['late', 'src', '/', [1], true, 'late', 'cts', 'main.ts:6'],
  })
  project.write({ 'src/late.ts': "export const late = 'later'" })
  expect((await project.run('it')).data).toContain('later')
})

test('the pin and ops diff see aliased files and every tsconfig', async () => {
  const project = await generatedProject({ ...MONOREPO, '.gitignore': 'node_modules' })
  project.git('init', '-q', '-b', 'main')
  project.git('add', '-A')
  project.git('commit', '-qm', 'first')
  const pin = new Pin(project.root)
  project.write({ 'package.json': json({ version: '2.0.0' }) })
  expect(pin.changesIn(['.ops/it.ts']).size).toBe(0)

  const edited = ['app/src/lib/who.ts', 'base.json', 'tsconfig.json']
  for (const file of edited) project.write({ [file]: `${project.read(file)}\n` })
  expect(pin.namesOf(pin.changesIn(['.ops/it.ts'])).sort()).toEqual(edited)
  const { stdout } = await project.ops(['diff', 'main'])
  for (const file of edited) expect(stdout).toContain(file)
  expect(stdout).not.toContain('package.json')
})

test('a pinned server runs project code, but not after an edit behind an alias', async () => {
  const { project, call } = await serve(MONOREPO)
  expect((await call('it')).data).toEqual([...SEEN, 3])
  project.write({ 'app/src/lib/who.ts': "export const who = 'unseen'" })
  expect((await call('it', {}, { answer: 'declined' })).error?.code).toBe('DENIED')
})
