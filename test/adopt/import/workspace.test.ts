import { expect, test } from 'vitest'
import { typeErrors } from '../../support/type-check.js'
import { runnerProject } from './runners/support.js'

const member = (name: string, more = {}, scripts = {}) => ({
  [`packages/${name}/package.json`]: JSON.stringify({
    name,
    scripts: { test: `echo ${name} >> ../../order`, ...scripts },
    ...more,
  }),
})
const MEMBERS = {
  ...member('app', { dependencies: { lib: '*' } }, { start: 'true' }),
  ...member('cli'),
  ...member('lib'),
  ...member('old'),
}

test('a script that many members have is one action, for one of them or all in build order', async () => {
  const root = { workspaces: ['packages/*', '!packages/old'], scripts: { test: 'true' } }
  const project = runnerProject('npm', { 'package.json': JSON.stringify(root), ...MEMBERS })
  const { imported } = await project.import()
  expect(imported.map(({ source, id }) => `${source} ${id}`)).toEqual([
    'package.json test',
    'packages/app/package.json workspace-test',
    'packages/app/package.json app-start',
    'packages/cli/package.json workspace-test',
    'packages/lib/package.json workspace-test',
  ])
  expect(typeErrors(project)).toEqual({})
  await project.ops(['workspace-test'])
  await project.ops(['workspace-test', 'packages/cli', '--', '-x'])
  expect(project.read('order')).toBe('lib\napp\ncli\ncli -x\n')

  project.write({ ...member('new'), 'packages/lib/package.json': '{"scripts":{"test":"exit 1"}}' })
  project.remove('packages/cli')
  const again = await project.import()
  expect(again.imported).toMatchObject([{ id: 'new-test' }])
  expect(again.changed).toMatchObject([
    { source: 'packages/cli/package.json', id: 'workspace-test' },
  ])
  expect((await project.ops(['workspace-test'])).code).toBe(1)
})

test("pnpm's members are those of pnpm-workspace.yaml", async () => {
  const project = runnerProject('npm', {
    'pnpm-workspace.yaml': 'packages:\n  - "packages/**"\n',
    'package.json': '{}',
    'pnpm-lock.yaml': '',
    ...MEMBERS,
    ...member('app/node_modules/other'),
  })
  await project.import()
  const { args, exec } = project.action('workspace-test')
  expect(args[0]?.options).toHaveLength(4)
  expect(exec).toContain('pnpm run test "$@"')
})
