import { expect } from 'vitest'
import { action } from '../../support/project.js'
import { runnerProject, testWithRunner } from './runners/support.js'

const test = testWithRunner('just')

test('importing again and ops doctor name what is gone or has other parameters', async () => {
  const project = runnerProject('just', {
    justfile: 'same a="it\'s\\t":\ngone:\nwider a:\n',
    'package.json': JSON.stringify({ scripts: { "it's": 'true', old: 'true' } }),
    'actions.json': '[{ "id": "copied", "command": "true" }]',
  })
  const findings = async () => {
    const { checks } = JSON.parse((await project.ops(['doctor', '--json'])).stdout)
    return checks.filter(({ name }) => name === 'imports')
  }
  await project.import()
  expect(await findings()).toMatchObject([{ status: 'ok' }])

  const wider = project.read('.ops/wider.ts')
  project.remove('actions.json')
  project.write({
    justfile: '# New words\nsame a="it\'s\\t":\nwider a b:\nfresh:\n',
    'package.json': JSON.stringify({ scripts: { "it's": 'true' } }),
  })
  const { names, changed } = await project.import()
  expect(names).toEqual(['fresh'])
  expect(changed.map(({ id, reason }) => `${id}: ${reason}`)).toEqual([
    expect.stringMatching(/^old: It is gone\. Delete \.ops\/old\.ts/),
    expect.stringMatching(/^gone: It is gone/),
    expect.stringMatching(/^wider: .* from <a> to <a> <b>\. Delete \.ops\/wider\.ts and import/),
  ])
  expect(project.read('.ops/wider.ts')).toBe(wider)
  expect((await findings()).map(({ status, message }) => `${status} ${message}`)).toEqual([
    'warn "gone" of justfile, imported as gone, is gone.',
    expect.stringContaining('warn "wider" of justfile'),
    expect.stringContaining('warn "old" of package.json'),
  ])

  for (const id of ['old', 'gone', 'wider']) project.remove(`.ops/${id}.ts`)
  expect((await project.import()).names).toEqual(['wider'])
  expect(await findings()).toMatchObject([{ status: 'ok' }])
})

test("a hook config's changed jobs are named, and deleting a copied config is no drift", async () => {
  const lefthook = (jobs: object[], piped = false) =>
    JSON.stringify({ 'pre-push': { jobs, piped } })
  const jobs = [{ name: "it's, a", run: 'a' }, { run: 'b' }, { name: 'c', run: 'c' }]
  const project = runnerProject('just', {
    'lefthook.json': lefthook(jobs),
    'package.json': '{ "lint-staged": { "*.js": "eslint", "*.md": "prettier" } }',
    '.pre-commit-config.yaml': 'repos: [{ hooks: [{ id: a }] }]',
  })
  const warnings = async () => {
    const { checks } = JSON.parse((await project.ops(['doctor', '--json'])).stdout)
    const own = checks.filter(({ name, status }) => name === 'imports' && status !== 'ok')
    return own.map(({ message }) => message.replace(/.* imported as /, ''))
  }
  expect((await project.ops(['import'])).stdout).toContain('Imported 3 actions.')
  project.write({
    'lefthook.json': lefthook([jobs[0], { name: 'c', run: 'other' }, { run: 'd' }]),
    'package.json': '{ "lint-staged": { "*.js": "eslint --fix", "*.md": "prettier" } }',
    '.pre-commit-config.yaml': 'repos: [{ hooks: [{ id: a }, { id: b }] }]',
  })
  const { changed, reasons } = await project.import()
  expect(changed.map(({ id }) => id)).toEqual(['lint-staged', 'lefthook-pre-push'])
  expect(reasons).toMatchObject({
    d: expect.stringContaining('.ops/lefthook-pre-push.ts lacks it'),
    "it's, a": expect.stringContaining('imported already'),
  })
  expect(await warnings()).toEqual([
    'lefthook-pre-push, has changed: "b" is gone, "c" differs, "d" is new.',
    'lint-staged, has changed: "*.js" differs.',
  ])

  project.write({ 'lefthook.json': lefthook(jobs, true), 'package.json': '{}' })
  project.remove('.pre-commit-config.yaml')
  expect(await warnings()).toEqual([
    'lefthook-pre-push, has changed: its order differs.',
    'pre-commit-checks, is gone.',
  ])
})

test('ids and aliases keep clear of each other, and of what is there', async () => {
  const project = runnerProject('just', {
    '.ops/own.ts': action("aliases: ['o', 'ship'], command: 'true'"),
    Makefile: 'build:\nship:\n',
    justfile: 'alias o := build\nalias b := build\nalias later := build\nbuild:\n',
    'mise.toml': 'tasks.later = "true"',
  })
  const { imported } = await project.import()
  expect(imported.map(({ id }) => id)).toEqual(['build', 'make-ship', 'just-build', 'later'])
  expect(project.action('just-build').aliases).toEqual(['b'])
})
