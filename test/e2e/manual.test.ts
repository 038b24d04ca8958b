// The examples that need an installation are in install.test.ts.
import { existsSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { ACTION_FIELDS, BODY_FIELDS } from '../../tools/catalog/fields/action.js'
import { nameOf } from '../../tools/surfaces/cli/command.js'
import { COMMANDS } from '../../tools/surfaces/cli/commands.js'
import { approve } from '../api/requests/support.js'
import { examplesIn, PAGES, tokensOf } from '../support/manual.js'
import { findOnPath, testWith } from '../support/programs.js'
import {
  action,
  createProject,
  generatedProject,
  repository,
  start,
  workflow,
} from '../support/project.js'
import { typeErrors } from '../support/type-check.js'

const INPUTS = `inputs: {
  files: { type: 'path', list: true, description: 'Files' },
  env: { type: 'string', description: 'Where' },
}`
const standIn = action(`agentTool: true, ${INPUTS}, command: 'echo "$INPUT_ENV"'`)
const USED = ['build', 'format', 'lint', 'run-tests', 'db', 'seed', 'mock-api', 'changed-files']

/** Where a block is only some fields, or a config without its import, the rest is added. */
function asFile({ file, code }, index) {
  if (file) return [file, code]
  if (code.startsWith('export default defineConfig')) {
    return ['.ops/ops.config.ts', `import { defineConfig } from 'ops-as-code'\n${code}`]
  }
  const body = /^command:/m.test(code) ? code : `command: 'true', ${code}`
  return [`.ops/example-${index}.ts`, code.startsWith('steps:') ? workflow(code) : action(body)]
}

function filesOf(page) {
  return {
    ...Object.fromEntries(USED.map((id) => [`.ops/${id}.ts`, standIn])),
    '.ops/deploy.ts': standIn.replace('agentTool: true', '$&, internal: true'),
    Makefile: '',
    'scripts/release.sh': '',
    'team/ops/shared.ts': standIn,
    'node_modules/@acme/ops/package.json': '{ "name": "@acme/ops", "version": "1.0.0" }',
    'node_modules/@acme/ops/.ops/packaged.ts': standIn,
    ...Object.fromEntries(examplesIn(page, 'ts').map(asFile)),
  }
}

const WITH_SCRIPTS = PAGES.filter((page) => examplesIn(page, 'ts').length > 0)

test.each(WITH_SCRIPTS)('the scripts in %s pass ops gen', async (page) => {
  const { code, stderr } = await createProject(filesOf(page)).ops(['gen'])
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' })
})

test('the scripts of every page type-check', async () => {
  const files = WITH_SCRIPTS.flatMap((page, at) =>
    examplesIn(page, 'ts').map((example, index) => [`${at}-${index}.ts`, asFile(example)[1]]),
  ).filter(([, code]) => !code.includes('vitest'))
  expect(files.length).toBeGreaterThan(10)
  expect(typeErrors(createProject(Object.fromEntries(files)))).toEqual({})
})

test('the workflow asks in mid-flow, and passes its input on', async () => {
  const project = createProject(filesOf('docs/workflows.md'))
  expect((await project.run('release')).error.code).toBe('CONFIRMATION_REQUIRED')
  expect((await project.run('release', ['--yes', '--env=prod'])).data.ship.data).toBe('prod\n')
})

test('the actions.json imports, and its tool finds a word', async () => {
  const [{ code }] = examplesIn('docs/import.md', 'json')
  const project = createProject({ 'actions.json': code, 'logs/a': 'a $b\nc\n' })
  await project.ops(['import'])
  expect((await project.call('grep_logs', { word: '$b' })).data).toBe('logs/a:a $b\n')
})

test("the program calls the README's action", async () => {
  const project = await generatedProject(filesOf('README.md'))
  project.install()
  project.git('init', '-q')
  project.git('commit', '--allow-empty', '-qm', 'First')
  const [{ code }] = examplesIn('docs/agents.md', 'js')
  project.write({ 'main.mjs': `${code}console.log(JSON.stringify(result.data))` })
  const { stdout } = await start(process.execPath, ['main.mjs'], { cwd: project.root }).done
  expect(JSON.parse(stdout)).toEqual({ subjects: ['First'] })
})

test('docs/commands.md has every command', () => {
  const page = tokensOf('docs/commands.md')
    .map(({ content }) => content)
    .join('\n')
  const families = COMMANDS.flatMap((command) => nameOf(command).slice(0, 1))
  expect(families.length).toBeGreaterThan(15)
  expect(families.filter((name) => !page.includes(`\`ops ${name}`))).toEqual([])
})

test('the table of fields has every field', () => {
  const page = readFileSync(join(repository, 'docs/scripts.md'), 'utf8')
  const [table] = /(?<=\n## Fields\n)[^]*?(?=\n## )/.exec(page)
  const listed = table.match(/^\|[^|]+/gm).flatMap((cell) => cell.match(/(?<=`)\w+(?=`)/g) ?? [])
  const fields = ['run', ...Object.keys({ ...ACTION_FIELDS, ...BODY_FIELDS })]
  expect(listed.toSorted()).toEqual(fields.toSorted())
})

testWith(findOnPath('tmux'), 'Install tmux.')('a first tool runs once it is approved', async () => {
  const page = 'docs/first-tool.md'
  const project = createProject({ '.gitignore': 'node_modules\n' })
  project.write(Object.fromEntries(examplesIn(page, 'ts').map(asFile)))
  project.install()
  project.git('init', '-q')
  const shell = (code) => start('bash', ['-ec', code], { cwd: project.root }).done
  await project.ops(['gen'])
  const [, ...steps] = examplesIn(page, 'sh').map(({ code }) => code)
  const call = steps.pop()
  expect(await shell(steps.join(''))).toMatchObject({ code: 0 })
  expect(project.read('.mcp.json')).toContain('"ops"')

  const { error } = JSON.parse((await shell(call)).stdout)
  expect(project.git('branch')).toContain('spike')
  expect((await approve(project, error.requestId)).code).toBe(0)
  expect(JSON.parse((await shell(call)).stdout).data).toContain('Deleted branch spike')
})

test('every link leads to a file, and to a heading of it', () => {
  const anchorsOf = (page) =>
    tokensOf(page)
      .filter((_, index, all) => all[index - 1]?.type === 'heading_open')
      .map(({ content }) =>
        content
          .toLowerCase()
          .replace(/[^\w -]/g, '')
          .replaceAll(' ', '-'),
      )
  const broken = PAGES.flatMap((page) =>
    tokensOf(page)
      .flatMap(({ children }) => children ?? [])
      .flatMap((token) => token.attrGet('href') ?? token.attrGet('src') ?? [])
      .filter((link) => {
        const [path, anchor] = link.split('#')
        const target = path ? join(dirname(page), path) : page
        if (link.startsWith('https:')) return false
        return (
          !existsSync(join(repository, target)) || (anchor && !anchorsOf(target).includes(anchor))
        )
      })
      .map((link) => `${page}: ${link}`),
  )
  expect(broken).toEqual([])
})
