import { expect, test } from 'vitest'
import { action, createProject } from '../../support/project.js'

const WAYS = {
  in: ["'PROD' in process.env"],
  'has-own': ["Object.hasOwn(process.env, 'PROD')"],
  keys: ["Object.keys(process.env).includes('PROD')"],
  spread: ['Boolean({ ...process.env }.PROD)'],
  json: ["JSON.stringify(process.env).includes('PROD')"],
  named: ['Boolean(env.PROD)', "import { env } from 'node:process'"],
  home: ["homedir().endsWith('prod')", "import { homedir } from 'node:os'"],
  package: ['isProd', "import { isProd } from 'stage'"],
  'package-again': ['isProd', "import { isProd } from 'stage'"],
}

test('a cached definition follows a variable, however its top level reads it', async () => {
  const scripts = Object.entries(WAYS).map(([id, [confirm, preamble]]) => [
    `.ops/${id}.ts`,
    action(`confirm: ${confirm}, command: 'true'`, preamble),
  ])
  const project = createProject({
    ...Object.fromEntries(scripts),
    'node_modules/stage/package.json': '{ "type": "module", "exports": "./index.js" }',
    'node_modules/stage/index.js': 'export const isProd = Boolean(process.env.PROD)',
  })
  const asking = async (env) => {
    const { actions } = JSON.parse((await project.ops(['list', '--json'], { env })).stdout)
    return actions.filter(({ confirm }) => confirm).map(({ id }) => id)
  }
  expect(await asking({})).toEqual([])
  expect(await asking({ PROD: '1', HOME: project.path('prod') })).toEqual(Object.keys(WAYS).sort())
})

test('a script that only imports zx stays cached when a variable changes', async () => {
  const project = createProject({
    '.ops/it.ts': action("command: 'true'", "import 'zx'"),
  })
  await project.ops(['list'])
  const { sources } = JSON.parse(project.read('.ops/.state/cache/catalog').split('\n')[2])
  expect(sources).toMatchObject({ variables: {}, volatile: false })
  expect(Object.keys(sources.variables)).toEqual([])
})
