import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { findOrigin } from '../../tools/adopt/init/origin.js'
import { action, createProject, repository, start } from '../support/project.js'

const WORKFLOW = '.github/workflows/ops-review.yml'

function gitProject(files) {
  const project = createProject(files)
  project.git('init', '-q')
  return project
}

/** The content and the time of the last write of each file that git would add. */
function snapshot(project) {
  const paths = project.git('ls-files', '-zco', '--exclude-standard').split('\0').filter(Boolean)
  return paths.map((path) => [path, project.read(path), statSync(project.path(path)).mtimeMs])
}

function nextCommands(stdout) {
  return stdout.split('Next:\n')[1].trim().split(/\n */)
}

function installStep(project) {
  return parse(project.read(WORKFLOW)).jobs.review.steps.find(({ id }) => id === 'install').run
}

test('sets up a Go repository from a subfolder, and a second run changes nothing', async () => {
  const project = gitProject({ 'go.mod': 'module x\n', 'cmd/main.go': '', 'README.md': '# X\n' })
  const { code, stdout } = await project.ops(['init'], { cwd: 'cmd' })
  expect(code).toBe(0)
  expect(nextCommands(stdout)).toEqual(['cd ..', 'npm install --prefix .ops', '.ops/ops run hello'])
  expect(stdout).toMatch(/CODEOWNERS:\n {2}\/\.ops\/ @your-team[^]*Only this machine/)
  expect(project.readJson('.ops/package.json').devDependencies).toEqual({
    'ops-as-code': `file:${join(repository, '.')}`,
  })
  expect(['package.json', '.ops/node_modules'].filter(project.exists)).toEqual([])
  expect(project.git('check-ignore', '.ops/node_modules/x')).toContain('node_modules')
  expect(project.read('README.md')).toMatch(/^# X\n[^]*`\.ops\/ops run hello`/)
  expect(installStep(project)).toMatch(/^cd \.ops\n.*npm ci/)

  const before = snapshot(project)
  expect(stdout + before.join()).not.toContain('npx')
  expect((await project.ops(['init'])).stdout).toContain('already set up')
  expect(snapshot(project)).toEqual(before)

  expect((await project.run('hello', ['--name=$HOME'])).data).toEqual({ greeting: 'Hello, $HOME!' })
  expect((await project.call('nothing')).error.message).toContain('".ops/ops gen"')
  expect((await project.ops(['--help'])).stdout).toContain('  .ops/ops gen ')
})

test('keeps what a pnpm workspace has, and gives it working editor types', async () => {
  const own = {
    '.ops/changelog.ts': action("command: 'echo mine'"),
    '.ops/ops.config.ts': "import { defineConfig as d } from 'ops-as-code'\nexport default d({})\n",
    CODEOWNERS: '/.ops/ @someone\n',
  }
  const project = gitProject({
    ...own,
    'package.json': '\ufeff{\r\n\t"name": "a",\r\n\t"type": "commonjs"\r\n}\r\n',
    'pnpm-workspace.yaml': 'packages: [packages/*]\n',
    'packages/a/package.json': '{}',
  })
  const { stdout } = await project.ops(['init', '--starters', 'all'], { cwd: 'packages/a' })
  expect(nextCommands(stdout)).toEqual(['cd ../..', 'pnpm install', '.ops/ops list'])
  expect(stdout).toMatch(/kept your own changelog[^]*8 actions/)
  expect(stdout).not.toContain('CODEOWNERS')
  for (const [path, text] of Object.entries(own)) expect(project.read(path)).toBe(text)
  expect(project.read('package.json')).toMatch(
    /^\ufeff\{\r\n\t"name": "a",\r\n\t"type": "commonjs",\r\n\t"devDependencies": \{\r\n\t\t"ops-as-code": ".*"\r\n\t\}\r\n\}\r\n$/,
  )
  expect(installStep(project)).toBe(
    'corepack enable\npnpm install --frozen-lockfile --config.strict-dep-builds=false\n',
  )

  project.install()
  const tsc = join(repository, 'node_modules/typescript/bin/tsc')
  project.write({ '.ops/_wrong.ts': action("effect: 'reed', command: 'true'") })
  const checked = await start(process.execPath, [tsc, '-p', '.ops'], { cwd: project.root }).done
  expect([...new Set(checked.stdout.match(/^\S+?(?=\(|\s)/gm))]).toEqual(['.ops/_wrong.ts'])
})

test("goes into .ops/ under Yarn's Plug'n'Play, and leaves a workflow of that name alone", async () => {
  const files = { 'package.json': '{}', '.yarnrc.yml': '', [WORKFLOW]: 'name: mine\n' }
  const project = gitProject(files)
  expect(nextCommands((await project.ops(['init'])).stdout)[0]).toBe('npm install --prefix .ops')
  for (const [path, text] of Object.entries(files)) expect(project.read(path)).toBe(text)
})

test.each([
  [{ 'package.json': '{ "name": ' }, [], /^package\.json .*Nothing was changed/],
  [{ '.ops': 'a file' }, [], /\.ops is not a folder/],
  [{}, ['--starters', 'changelg'], /Did you mean "changelog"/],
])('writes nothing for %j %j', async (files, args, message) => {
  const project = createProject(files)
  const stderr = expect.stringMatching(message)
  expect(await project.ops(['init', ...args])).toMatchObject({ code: 2, stderr })
  expect(readdirSync(project.root)).toEqual(Object.keys(files))
})

test.each([
  ['^1.2.0', 'https://example.com/ops-as-code-1.2.3.tgz', '^1.2.0'],
  ['github:team/ops#v1', 'git+ssh://git@github.com/team/ops.git#abc', 'github:team/ops#v1'],
  ['git+https://me:token@example.com/ops.git', '', 'git+https://example.com/ops.git'],
  ['https://example.com/ops.tgz', 'https://example.com/ops.tgz', 'https://example.com/ops.tgz'],
  [undefined, 'git+ssh://git@example.com/ops.git#abc', 'git+ssh://git@example.com/ops.git#abc'],
])('records where an installation came from: %s', (declared, resolved, spec) => {
  const packages = { 'node_modules/ops-as-code': { resolved } }
  const project = createProject({
    'package.json': JSON.stringify({ dependencies: { 'ops-as-code': declared } }),
    'node_modules/.package-lock.json': JSON.stringify({ packages }),
  })
  expect(findOrigin(project.path('node_modules/ops-as-code'))).toEqual({ spec })
})

test("finds the tarball behind pnpm's store, or else takes the installation itself", () => {
  const project = createProject({
    'package.json': '{ "dependencies": { "ops-as-code": "file:vendor/ops.tgz" } }',
    'vendor/ops.tgz': '',
  })
  const folder = project.path('node_modules/.pnpm/ops-as-code@file+x/node_modules/ops-as-code')
  expect(findOrigin(folder)).toEqual({ path: project.path('vendor/ops.tgz') })
  project.remove('vendor')
  expect(findOrigin(folder)).toEqual({ path: folder })
})

test('no hint tells anyone to type a bare ops, unless the launcher is missing', () => {
  const hints = ['tools', 'templates'].flatMap((top) =>
    readdirSync(join(repository, top), { recursive: true, encoding: 'utf8' })
      .filter((file) => /\.(tsx?|yml)$/.test(file))
      .flatMap((file) => readFileSync(join(repository, top, file), 'utf8').split('\n'))
      .filter((line) => !/^\s*(\/\/|\/?\*)/.test(line) && /npx ops|"ops [a-z]/.test(line)),
  )
  const excused = /"ops init"|Written by|is missing|does not exist yet/
  expect(hints.filter((line) => !excused.test(line))).toEqual([])
})
